"""CUDA_VISIBLE_DEVICES names a GPU by its number on the host, which the container does not have.

A container's GPUs are numbered from 0, whichever of the host's it was given. CUDA stops reading the list at the first
number that does not exist, so the server sees fewer GPUs, or none.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.units import plural

_NO_GPU = r"No CUDA GPUs|no CUDA-capable device|infer device type|NVMLError_InvalidArgument|invalid device ordinal"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            docker_run("--gpus device=2 -e CUDA_VISIBLE_DEVICES=2"),
            expect="CUDA_VISIBLE_DEVICES is 2, but the container has 1 GPU",
        ),
        Example(docker_run("--gpus device=2 -e CUDA_VISIBLE_DEVICES=0"), expect=None),
        Example(docker_run("--gpus all -e CUDA_VISIBLE_DEVICES=2"), expect=None),
        Example(docker_run("--privileged --gpus device=2 -e CUDA_VISIBLE_DEVICES=2"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, variable = container_of(subject), subject.settings.get("CUDA_VISIBLE_DEVICES", Origin.ENVIRONMENT)
    if not container or not container.gpus or not variable or subject.started:
        return
    given, numbers = container.gpus.value, variable.text.strip("\"'").split(",")
    if not given or not all(number.isdecimal() for number in numbers) or max(map(int, numbers)) < given:
        return
    sees_none, seen = int(numbers[0]) >= given, failures_matching(subject, _NO_GPU)
    if not (sees_none or seen):
        return
    right = ",".join(map(str, range(min(given, len(numbers)))))
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"CUDA_VISIBLE_DEVICES is {variable.text}, but the container has {plural(given, 'GPU')}, numbered from 0",
        explanation=f"{container.gpus.name} chooses among the host's GPUs, and inside the container they are numbered "
        "afresh. A number that does not exist there hides the GPU.",
        fix=f"Set CUDA_VISIBLE_DEVICES to {right}, or remove it.",
        evidence=[*seen, variable, container.gpus.evidence],
        patch=Edit(variable.evidence, r"(CUDA_VISIBLE_DEVICES\W+(?:value\W+)?)[\d,]*\d", rf"\g<1>{right}", lines=2),
        folds=seen,
    )
