"""The script that creates the engine does not suit the way that its workers are started.

A forked worker cannot use CUDA once its parent has. A spawned worker imports the script again, so the script must not
create the engine at its top level.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule

FORKED_AFTER_CUDA = Message("Cannot re-initialize CUDA in forked subprocess")
MAIN_NOT_GUARDED = Message(
    "An attempt has been made to start a new process before",
    "The main script or module attempted to spawn new MPI worker",
)
DAEMON_HAS_CHILDREN = Message("daemonic processes are not allowed to have children")

_CURES = {
    FORKED_AFTER_CUDA: (
        "CUDA was initialised before the workers were forked",
        "A forked process cannot use its parent's CUDA context. An import or a torch.cuda call has created one.",
        "Use the spawn start method: VLLM_WORKER_MULTIPROC_METHOD=spawn for vLLM, or "
        'multiprocessing.set_start_method("spawn"), with the script\'s code under if __name__ == "__main__". Or make '
        "no CUDA call before the engine is created.",
    ),
    MAIN_NOT_GUARDED: (
        'The script creates the engine without an if __name__ == "__main__" guard',
        "Each spawned worker imports the script again, and so tries to start workers of its own.",
        'Move the code that creates and uses the engine under if __name__ == "__main__":.',
    ),
    DAEMON_HAS_CHILDREN: (
        "The engine is created in a daemon process, which may not start workers",
        "The workers of multiprocessing.Pool, Celery and some web servers are daemons.",
        "Create the engine in the main process or in one started with daemon=False, or run it as a server of its own.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, you must "
            "use",
            expect="CUDA was initialised before the workers were forked",
        ),
        Example(
            "RuntimeError:\n        An attempt has been made to start a new process before the\n",
            expect='The script creates the engine without an if __name__ == "__main__"',
        ),
        Example(
            "AssertionError: daemonic processes are not allowed to have children",
            expect="The engine is created in a daemon process, which may not start workers",
        ),
        Example(
            "huggingface/tokenizers: The current process just got forked, after parallelism has already been used.",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for sign, (title, why, fix) in _CURES.items():
        if seen := stopped_by(subject, sign):
            yield error(title=title, explanation=why, fix=fix, evidence=seen)
