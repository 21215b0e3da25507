"""The runtime was compiled from source without the attention kernels for this GPU.

Edge-LLM's CMake builds for desktop and server GPUs unless it is given the aarch64 toolchain file and a target, even
when it runs on the board itself. The engine then builds and loads, and the first decoding step fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_generation import describe_gpu, gpu_capability, on_mentioned_gpu
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Stage,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import HostKey
from inspectors.facts.topics.precision import CmakeRun

BUILT_FOR_OTHER_GPU = Message(
    Wording("No available kernel available for the ", pattern=r"for the (?:Spec-Decode)?GQA(?!\")"),
    runtime="edge-llm",
    certainty=LIKELY,
)

_CMAKE, _RUN = "cmake .. -DTRT_PACKAGE_DIR=/usr", "\nllm_inference --engineDir e\n"
_CUBINS = "-- XQA Kernels: generating cubins for SM architectures: "
_TOOLCHAIN = "-DCMAKE_TOOLCHAIN_FILE=cmake/aarch64_linux_toolchain.cmake"
_TARGETS = {8.7: "jetson-orin", 11.0: "jetson-thor", 12.1: "gb10"}
_ARCHITECTURES = {8.7: {"87"}, 11.0: {"101", "110"}, 12.1: {"121"}}


def _run_for_other_gpus(runs: list[CmakeRun], capability: float | None) -> CmakeRun | None:
    """The last run of CMake, if none of them built for this board."""
    if capability not in _ARCHITECTURES:
        return None
    if printed := [run for run in runs if run.architectures]:
        return printed[-1] if all(_ARCHITECTURES[capability].isdisjoint(run.architectures) for run in printed) else None
    return runs[-1] if runs and not any(run.has_toolchain for run in runs) else None


@rule(
    runtimes=["edge-llm"],
    confirmed_by=[BUILT_FOR_OTHER_GPU],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "[08:00:01.000] [ERROR] [plugin.cpp:10:enqueue] No available kernel available for the Spec-DecodeGQA",
            expect="were compiled for other GPU architectures",
        ),
        Example(on_gpu("Orin (nvgpu)") + _CMAKE + _RUN, expect="-DEMBEDDED_TARGET=jetson-orin"),
        Example(
            "This is on a Jetson Thor.\n" + _CUBINS + "80;86;89;100;120",
            expect="The attention kernels were compiled for SM 80, 86, 89, 100, 120",
        ),
        Example(on_gpu("Orin (nvgpu)") + f"{_CMAKE} {_TOOLCHAIN} -DEMBEDDED_TARGET=jetson-orin" + _RUN, expect=None),
        Example(on_gpu("NVIDIA GeForce RTX 4090") + _CMAKE + _RUN, expect=None),
        Example("This is on a Jetson Thor.\n" + _CUBINS + "101", expect=None),
        Example(_CMAKE + _RUN, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    mentioned = on_mentioned_gpu(subject)
    if mentioned and gpu_capability(mentioned) in _TARGETS:
        subject = mentioned
    capability = gpu_capability(subject)
    run = _run_for_other_gpus(subject.records(CmakeRun), capability)
    if not (subject.confirmed or run):
        return
    built = f"SM {', '.join(run.architectures)}" if run and run.architectures else "other GPU architectures"
    target = _TARGETS.get(capability or 0, "<jetson-orin, jetson-thor, auto-thor or gb10>")
    is_guess = mentioned and not subject.confirmed
    yield Problem(
        severity=WARNING if is_guess else ERROR,
        certainty=POSSIBLE if is_guess else LIKELY,
        title=f"The attention kernels were compiled for {built}, and not for {describe_gpu(subject)}",
        explanation="Without the toolchain file CMake builds for desktop and server GPUs, even on the board itself.",
        fix=f"In an empty build folder, run cmake with {_TOOLCHAIN} -DEMBEDDED_TARGET={target}, and compile again. "
        "Then rebuild the engine.",
        evidence=[run.evidence if run else None, subject.facts.get(Key.GPU_NAME), subject.facts.get(HostKey.NAMED_GPU)],
        folds=earlier_errors(subject, subject.confirmed),
    )
