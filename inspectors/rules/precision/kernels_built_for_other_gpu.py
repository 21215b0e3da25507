"""The runtime was compiled from source without the attention kernels for this GPU.

Edge-LLM's CMake builds for desktop and server GPUs unless it is given the aarch64 toolchain file and a target, even
when it runs on the board itself. The engine then builds and loads, and the first decoding step fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.rule import LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.host import HostKey
from inspectors.facts.topics.precision import PrecisionSign

_CMAKE, _RUN = "cmake .. -DTRT_PACKAGE_DIR=/usr", "\nllm_inference --engineDir e\n"
_CUBINS = "-- XQA Kernels: generating cubins for SM architectures: "
_TOOLCHAIN = "-DCMAKE_TOOLCHAIN_FILE=cmake/aarch64_linux_toolchain.cmake"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "[08:00:01.000] [ERROR] [plugin.cpp:10:enqueue] No available kernel available for the Spec-DecodeGQA",
        on("Orin (nvgpu)") + _CMAKE + _RUN,
        "This is on a Jetson Thor.\n" + _CUBINS + "80;86;89;100;120",
    ],
    silent=[
        on("Orin (nvgpu)") + f"{_CMAKE} {_TOOLCHAIN} -DEMBEDDED_TARGET=jetson-orin" + _RUN,
        on("NVIDIA GeForce RTX 4090") + _CMAKE + _RUN,
        "This is on a Jetson Thor.\n" + _CUBINS + "101",
        _CMAKE + _RUN,
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (found := fault(subject, PrecisionSign.BUILT_FOR_OTHER_GPU)):
        return
    built, target = found.detail("built"), found.detail("target") or "<jetson-orin, jetson-thor, auto-thor or gb10>"
    severity, certainty = found.grade
    yield Alarm(
        severity,
        LIKELY if found.logged and (found.detail("doubt") or not built) else certainty,
        f"The attention kernels were compiled for {f'SM {built}' if built else 'other GPU architectures'}, "
        f"and not for {found.gpu}",
        "Without the toolchain file CMake builds for desktop and server GPUs, even on the board itself.",
        f"In an empty build folder, run cmake with {_TOOLCHAIN} -DEMBEDDED_TARGET={target}, and compile again. "
        "Then rebuild the engine.",
        [*found.evidence, subject.facts.get(HostKey.NAMED_GPU)],
        folds=found.lead_up,
    )
