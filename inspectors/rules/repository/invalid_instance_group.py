"""An instance group mixes settings that exclude each other.

Only a `KIND_GPU` group may list GPUs, a TensorRT engine needs such a group, and only an engine has profiles.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.formats.pbtxt import PbtxtField
from inspectors.runtimes.triton import backends
from inspectors.runtimes.triton.model_config import PbtxtConfig

GPUS_IN_CPU_GROUP = Message(
    Wording(
        " but specifies one or more GPUs",
        pattern=rf"(?:of model {bare('model')} )?has kind (?P<group_kind>\w+) but specifies one or more GPUs",
    ),
    runtime="triton",
)
GROUP_NEEDS_GPU = Message(
    "TensorRT backend supports only GPU device",
    "must be KIND_GPU and must specify at least one GPU id",
    runtime="triton",
)
PROFILE_UNSUPPORTED = Message("profile field which is only supported for TensorRT", runtime="triton")


def _groups(subject: Subject) -> list[tuple[PbtxtConfig, PbtxtField]]:
    return [(file, group) for file in subject.records(PbtxtConfig) for group in file.instance_groups]


def _backend(file: PbtxtConfig) -> str | None:
    return file.root.text("backend") or backends.PLATFORMS.get(file.root.text("platform") or "")


def _gpus_in_cpu_group(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file, group in _groups(subject):
        if group.text("kind") in ("KIND_CPU", "KIND_MODEL") and group.last("gpus"):
            patch = Edit(file.quote(group), r"gpus\s*:\s*(?:\[[^\]]*\]|\d+),?", "", lines=8)
            predicted.append(PredictedFault(file.name, file.quote(group), patch=patch, group_kind=group.text("kind")))
    if fault := load_fault(subject, subject.symptoms(GPUS_IN_CPU_GROUP), predicted):
        yield fault.error(
            title=f"An instance group of {fault.model} is {fault['group_kind']} but lists gpus",
            explanation="Only a KIND_GPU group may name GPUs, so Triton does not load the model.",
            fix="Delete gpus from the group, or set kind: KIND_GPU.",
            certainty=CERTAIN,
        )


def _engine_on_cpu(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(file.name, file.quote(group))
        for file, group in _groups(subject)
        if _backend(file) == "tensorrt" and group.text("kind") == "KIND_CPU"
    ]
    if fault := load_fault(subject, subject.symptoms(GROUP_NEEDS_GPU), predicted):
        yield fault.error(
            title=f"{fault['model'] or 'The model'} is a TensorRT engine, but its instance group is on the CPU",
            explanation="TensorRT runs only on a GPU. A group of no stated kind falls back to the CPU when the server "
            "sees no GPU.",
            fix="Set kind: KIND_GPU in instance_group, and start the container with --gpus all. For a CPU, serve the "
            "ONNX model.",
        )


def _profile_without_engine(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(file.name, file.quote(group))
        for file, group in _groups(subject)
        if _backend(file) not in (None, "tensorrt") and group.last("profile")
    ]
    if fault := load_fault(subject, subject.symptoms(PROFILE_UNSUPPORTED), predicted):
        yield fault.error(
            title=f"An instance group of {fault.model} names a profile, which only TensorRT models have",
            explanation="Triton does not load the model.",
            fix="Delete profile from its instance_group.",
            certainty=CERTAIN,
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            config(extra="instance_group { kind: KIND_CPU gpus: [ 0 ] }"),
            expect="An instance group of ranker is KIND_CPU but lists gpus",
        ),
        Example(
            config(extra="instance_group { kind: KIND_CPU }", backend="tensorrt"),
            expect="ranker is a TensorRT engine, but its instance group is on the CPU",
        ),
        Example(config(extra='instance_group { kind: KIND_CPU profile: "0" }'), expect="names a profile"),
        Example(config(extra="instance_group { kind: KIND_GPU gpus: [ 7 ] }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _gpus_in_cpu_group(subject)
    yield from _engine_on_cpu(subject)
    yield from _profile_without_engine(subject)
