"""The server may not start another thread.

Each worker starts a thread for every CPU core, several times over, which can reach a container's pids limit (2,048 by
default in Podman) or the user's process limit.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import ERROR, LIKELY, WARNING, Example, Message, Problem, Scope, Subject, Wording, rule

THREAD_REFUSED = Message(
    Wording("pthread_create", then=".{0,60}Resource temporarily unavailable"),
    "RuntimeError: can't start new thread",
    "libgomp: Thread creation failed",
    "ThreadPoolBuildError {{ kind: IOError(Os {{ code: 11,",
)

_BLAS = "OpenBLAS blas_thread_init: pthread_create failed for thread 1 of 48: "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            docker_run("--gpus all --pids-limit 512") + "RuntimeError: can't start new thread",
            expect="The server has reached the container's limit of 512 pids",
        ),
        Example(
            _BLAS + "Resource temporarily unavailable",
            expect="The server has reached its limit on processes and threads",
        ),
        Example(_BLAS + "Operation not permitted", expect=None),
        Example(docker_run("--gpus all --pids-limit 8192"), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/6295"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.symptoms(THREAD_REFUSED)):
        return
    container = container_of(subject)
    limit = container.pids if container and container.pids and container.pids.value else None
    reached = f"the container's limit of {limit.value} pids" if limit else "its limit on processes and threads"
    yield Problem(
        severity=WARNING if all(each.survived for each in seen) else ERROR,
        certainty=LIKELY,
        title=f"The server has reached {reached}",
        explanation="Every worker starts several threads for each CPU core, and all of them count.",
        fix="Raise the limit: --pids-limit=-1, the kubelet's podPidsLimit, or ulimit -u outside a container. Or start "
        "fewer threads, with OMP_NUM_THREADS=4, OPENBLAS_NUM_THREADS=4 and RAYON_NUM_THREADS=4.",
        evidence=[*seen, limit and limit.evidence],
    )
