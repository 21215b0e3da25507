"""An instance group asks for a GPU that the server does not have.

GPUs are numbered from 0 as the server sees them, whatever their numbers on the host.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.facts.fact import Evidence
from inspectors.facts.served import Shape
from inspectors.facts.topics.containers import ContainerKey
from inspectors.runtimes.triton import schema
from inspectors.runtimes.triton.model_config import PbtxtConfig

GROUP_WITHOUT_GPU = Message(
    Wording(
        "has kind KIND_GPU but ",
        pattern=rf"(?:of model {bare('model')} )?has kind KIND_GPU but (?:no GPUs are|server does not)",
    ),
    runtime="triton",
)
GROUP_GPU_ABSENT = Message(
    Wording(
        "specifies invalid or unsupported gpu id ",
        pattern=rf"(?:of model {bare('model')} )?specifies invalid or unsupported gpu id "
        r"(?:of )?(?P<asked>\d+)(?:.{0,120} are: (?P<present>\d[\d, ]*))?",
    ),
    runtime="triton",
)


def _gpu_groups(subject: Subject) -> Iterator[tuple[str | None, Shape, Evidence]]:
    """For each KIND_GPU group: its model, the GPUs that it names, and its lines."""
    for file in subject.records(PbtxtConfig):
        for group in file.instance_groups:
            if group.text("kind") == "KIND_GPU":
                yield file.name, schema.shape(group, "gpus") or (), file.quote(group)


def _no_gpu(subject: Subject) -> Iterator[Problem]:
    predicted = []
    if subject.facts.count(ContainerKey.VISIBLE_GPUS) == 0:
        predicted = [PredictedFault(model, at) for model, gpus, at in _gpu_groups(subject) if not gpus]
    if fault := load_fault(subject, subject.symptoms(GROUP_WITHOUT_GPU), predicted):
        yield fault.error(
            title=f"{fault['model'] or 'The model'} has a KIND_GPU instance group, but the server sees no GPU",
            explanation="Its container was given none, the driver is absent, or the driver or the GPU is too old for "
            "the image.",
            fix="Start the container with --gpus all, and check that nvidia-smi works in it. To run on the CPU, set "
            "kind: KIND_CPU in instance_group.",
        )


def _groups_beyond(subject: Subject, visible: int) -> Iterator[PredictedFault]:
    present = ", ".join(map(str, range(min(visible, 16))))
    for model, gpus, at in _gpu_groups(subject):
        if beyond := [gpu for gpu in gpus if gpu >= visible]:
            patch = Edit(at, r"gpus\s*:\s*(?:\[[^\]]*\]|\d+)", "gpus: [ 0 ]", lines=8) if visible else None
            yield PredictedFault(model, at, patch=patch, asked=beyond[0], present=present)


def _absent_gpu(subject: Subject) -> Iterator[Problem]:
    visible = subject.facts.count(ContainerKey.VISIBLE_GPUS)
    predicted = [] if visible is None else list(_groups_beyond(subject, visible))
    if not (fault := load_fault(subject, subject.symptoms(GROUP_GPU_ABSENT), predicted)):
        return
    title = f"The instance group of {fault.model} names GPU {fault['asked']}"
    if fault["present"]:
        title += f", but the server sees only GPU {fault['present']}"
        fix = f"Set gpus in instance_group to one of {fault['present']}, or delete it to use every GPU."
    else:
        title += ", which the server does not see"
        fix = (
            "Give the container its GPUs with --gpus all and check nvidia-smi in it. For the CPU, set kind: KIND_CPU "
            "in instance_group and delete gpus."
        )
    yield fault.error(
        title=title,
        explanation="The server numbers its GPUs from 0, whichever --gpus or CUDA_VISIBLE_DEVICES gave it.",
        fix=fix,
    )


def _on(devices: str, gpus: str) -> dict[str, str]:
    launch = f"CUDA_VISIBLE_DEVICES={devices} tritonserver --model-repository=/models\n"
    return config(extra=f"instance_group {{ kind: KIND_GPU gpus: [ {gpus} ] }}") | {"start.sh": launch}


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(_on("2", gpus="2"), expect="The instance group of ranker names GPU 2"),
        Example(
            refusal(
                "Invalid argument: instance group ranker_0 of model ranker has kind KIND_GPU but no GPUs are available"
            ),
            expect="ranker has a KIND_GPU instance group, but the server sees no GPU",
        ),
        Example(_on("", gpus="0"), expect="names GPU 0, which the server does not see"),
        Example(_on("2,3", gpus="1"), expect=None),
        Example(config(extra="instance_group { kind: KIND_GPU gpus: [ 7 ] }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _no_gpu(subject)
    yield from _absent_gpu(subject)
