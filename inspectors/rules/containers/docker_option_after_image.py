"""One of Docker's own options is written after the image's name.

Everything after the image goes to the container's program, so Docker never sees the option and the server refuses it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.facts.units import listed


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            docker_run("--gpus all", "--ipc=host --model org/model"),
            expect="docker run has --ipc after the image's name",
        ),
        Example(
            docker_run("--rm", "--model org/model --gpus all"), expect="docker run has --gpus after the image's name"
        ),
        Example(
            docker_run("--gpus all", "-p 8000:8000 --model org/model"),
            expect="docker run has -p after the image's name, where it goes to the server",
        ),
        Example(docker_run("--gpus all --ipc=host"), expect=None),
        Example(docker_run("--gpus all --ipc=host", "--model org/model -pp 2"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if (container := container_of(subject)) and container.misplaced and not subject.started:
        seen = failures_matching(subject, "unrecognized arguments|unrecognized option|No such option")
        names = listed(list(dict.fromkeys(each.text.partition("=")[0] for each in container.misplaced)))
        yield error(
            title=f"docker run has {names} after the image's name, where it goes to the server",
            explanation="Docker reads its options only before the image, and the server does not know them.",
            fix=f"Move {names} in front of the image's name.",
            evidence=[*seen, *container.misplaced],
            folds=seen,
        )
