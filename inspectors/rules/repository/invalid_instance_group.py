"""An instance group asks for a GPU that the server does not have, or mixes settings that exclude each other.

GPUs are numbered from 0 as the server sees them, whatever their numbers on the host.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import config, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign
from inspectors.runtimes.topic import foretold

GPUS_IN_CPU_GROUP = Message(
    Wording(
        " but specifies one or more GPUs",
        pattern=r"""(?:of model (?P<model>[^\s',\"]{1,200}) )?has kind (?P<group_kind>\w+) but specifies one or more GPUs""",
    ),
    runtime="triton",
    sign=ConfigSign.GPUS_IN_CPU_GROUP,
)
GROUP_WITHOUT_GPU = Message(
    Wording(
        "has kind KIND_GPU but ",
        pattern=r"""(?:of model (?P<model>[^\s',\"]{1,200}) )?has kind KIND_GPU but (?:no GPUs are|server does not)""",
    ),
    runtime="triton",
)
GROUP_GPU_ABSENT = Message(
    Wording(
        "specifies invalid or unsupported gpu id ",
        pattern=r"""(?:of model (?P<model>[^\s',\"]{1,200}) )?specifies invalid or unsupported gpu id (?:of )?(?P<asked>\d+)(?:.{0,120} are: (?P<present>\d[\d, ]*))?""",
    ),
    runtime="triton",
)
GROUP_NEEDS_GPU = Message(
    "TensorRT backend supports only GPU device",
    "must be KIND_GPU and must specify at least one GPU id",
    runtime="triton",
    sign=ConfigSign.GROUP_NEEDS_GPU,
)
PROFILE_UNSUPPORTED = Message(
    "profile field which is only supported for TensorRT", runtime="triton", sign=ConfigSign.PROFILE_UNSUPPORTED
)


def _on_gpu_zero(symptom: Symptom) -> edits.Edit:
    return edits.Edit(symptom.evidence, r"gpus\s*:\s*(?:\[[^\]]*\]|\d+)", "gpus: [ 0 ]", lines=8)


_ADVICE: dict[AnySign, Advice] = {
    GROUP_WITHOUT_GPU: Advice(
        "{model} has a KIND_GPU instance group, but the server sees no GPU",
        "Its container was given none, or the driver is absent or too old for the image, or the GPU is.",
        "Start the container with --gpus all, and check that nvidia-smi works in it. To run on the CPU, set kind: "
        "KIND_CPU in instance_group.",
    ),
    GROUP_GPU_ABSENT: Advice(
        (
            "The instance group of {model} names GPU {asked}, but the server sees only GPU {present}",
            "The instance group of {model} names GPU {asked}, which the server does not see",
        ),
        "The server numbers its GPUs from 0, whichever --gpus or CUDA_VISIBLE_DEVICES gave it.",
        (
            "Set gpus in instance_group to one of {present}, or delete it to use every GPU.",
            "Give the container its GPUs with --gpus all and check nvidia-smi in it. For the CPU, set kind: KIND_CPU "
            "in instance_group and delete gpus.",
        ),
        lambda symptom: _on_gpu_zero(symptom) if "present" in symptom.details else None,
    ),
    ConfigSign.GPUS_IN_CPU_GROUP: Advice(
        "An instance group of {model} is {group_kind} but lists gpus",
        "Only a KIND_GPU group may name GPUs, so Triton does not load the model.",
        "Delete gpus from the group, or set kind: KIND_GPU.",
        lambda symptom: edits.Edit(symptom.evidence, r"gpus\s*:\s*(?:\[[^\]]*\]|\d+),?", "", lines=8),
        sure=True,
    ),
    ConfigSign.GROUP_NEEDS_GPU: Advice(
        "{model} is a TensorRT engine, but its instance group is on the CPU",
        "TensorRT runs only on a GPU. A group of no stated kind falls back to the CPU when the server sees no GPU.",
        "Set kind: KIND_GPU in instance_group, and start the container with --gpus all. For a CPU, serve the ONNX "
        "model.",
    ),
    ConfigSign.PROFILE_UNSUPPORTED: Advice(
        "An instance group of {model} names a profile, which only TensorRT models have",
        "Triton does not load the model.",
        "Delete profile from its instance_group.",
        sure=True,
    ),
}


def _unmet(subject: Subject) -> Iterator[Symptom]:
    count = subject.facts.count(ContainerKey.VISIBLE_GPUS)
    for model in subject.deployment.models if count is not None else ():
        for gpus, evidence in model.gpu_groups:
            details = {"model": model.name or ""}
            if beyond := [gpu for gpu in gpus if gpu >= (count or 0)]:
                details |= {"present": ", ".join(map(str, range(min(count, 16))))} if count else {}
                yield foretold(GROUP_GPU_ABSENT, evidence, asked=str(beyond[0]), **details)
            elif not count:
                yield foretold(GROUP_WITHOUT_GPU, evidence, **details)


def _on(devices: str, gpus: str) -> dict[str, str]:
    launch = f"CUDA_VISIBLE_DEVICES={devices} tritonserver --model-repository=/models\n"
    return config(extra=f"instance_group {{ kind: KIND_GPU gpus: [ {gpus} ] }}") | {"start.sh": launch}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_on("2", gpus="2"), expect="The instance group of ranker names GPU 2"),
        Example(
            config(extra="instance_group { kind: KIND_CPU gpus: [ 0 ] }"),
            expect="An instance group of ranker is KIND_CPU but lists gpus",
        ),
        Example(
            config(extra="instance_group { kind: KIND_CPU }", backend="tensorrt"),
            expect="ranker is a TensorRT engine, but its instance group is on the CPU",
        ),
        Example(
            refusal(
                "Invalid argument: instance group ranker_0 of model ranker has kind KIND_GPU but no GPUs are available"
            ),
            expect="ranker has a KIND_GPU instance group, but the server sees no GPU",
        ),
        Example(_on("2,3", gpus="1"), expect=None),
        Example(config(extra="instance_group { kind: KIND_GPU gpus: [ 7 ] }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, among=[*subject.symptoms(*_ADVICE), *_unmet(subject)])
