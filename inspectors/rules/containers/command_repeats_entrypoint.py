"""A whole command is given to an image whose entrypoint already starts the server.

The `vllm/vllm-openai` image appends the container's arguments to its own server command, so `vllm serve` or `python3`
there become stray arguments.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of, platform_advice
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.examples.containers import compose, docker_run, pod
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            docker_run(arguments="vllm serve org/model --port 8000"),
            expect="starts the server, so `vllm` reaches it as an argument",
        ),
        Example(
            compose("gpus: all", "command: python3 -m vllm.entrypoints.openai.api_server --model org/model"),
            expect="starts the server, so `python3` reaches it as an argument",
        ),
        Example(
            docker_run(arguments="bash") + "api_server.py: error: unrecognized arguments: bash",
            expect="starts the server, so `bash` reaches it as an argument",
        ),
        Example(docker_run("--gpus all --entrypoint ''", "vllm serve org/model"), expect=None),
        Example(docker_run(arguments="vllm serve org/model", image="nvcr.io/nvidia/vllm:25.09-py3"), expect=None),
        Example(pod("command: [sh, -c]", arguments="vllm serve org/model"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, seen = container_of(subject), failures_matching(subject, "unrecognized arguments|invalid choice")
    if not container or not (word := container.program_as_argument):
        return
    # A log with another fault shows that the server did take its arguments.
    if seen or (container.stock and "log" not in subject.deployment.kinds):
        own = platform_advice(
            container, "name the program with --entrypoint", "move it to entrypoint", "move it to command"
        )
        yield error(
            certainty=CERTAIN if seen else LIKELY,
            title=f"The image's entrypoint already starts the server, so `{word.text[:60]}` reaches it as an argument",
            explanation="What follows the image is appended to its entrypoint, and the server stops with 'unrecognized "
            "arguments'.",
            fix=f"Pass only the flags, beginning with --model, or {own}.",
            evidence=[*seen, word, container.image and container.image.evidence],
            folds=seen,
        )
