"""The runtime was compiled from source without the attention kernels for this GPU.

Edge-LLM's CMake builds for desktop and server GPUs unless it is given the aarch64 toolchain file and a target, even
when it runs on the board itself. The engine then builds and loads, and the first decoding step fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.host import HostKey
from inspectors.facts.topics.precision import PrecisionSign

BUILT_FOR_OTHER_GPU = Message(
    Wording("No available kernel available for the ", pattern=r"for the (?:Spec-Decode)?GQA(?!\")"),
    runtime="edge-llm",
    sign=PrecisionSign.BUILT_FOR_OTHER_GPU,
)

_CMAKE, _RUN = "cmake .. -DTRT_PACKAGE_DIR=/usr", "\nllm_inference --engineDir e\n"
_CUBINS = "-- XQA Kernels: generating cubins for SM architectures: "
_TOOLCHAIN = "-DCMAKE_TOOLCHAIN_FILE=cmake/aarch64_linux_toolchain.cmake"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "[08:00:01.000] [ERROR] [plugin.cpp:10:enqueue] No available kernel available for the Spec-DecodeGQA",
            expect="architectures, and not for this GPU",
        ),
        Example(on("Orin (nvgpu)") + _CMAKE + _RUN, expect="architectures, and not for the Orin (nvgpu) (Ampere"),
        Example(
            "This is on a Jetson Thor.\n" + _CUBINS + "80;86;89;100;120",
            expect="The attention kernels were compiled for SM 80, 86, 89, 100, 120",
        ),
        Example(on("Orin (nvgpu)") + f"{_CMAKE} {_TOOLCHAIN} -DEMBEDDED_TARGET=jetson-orin" + _RUN, expect=None),
        Example(on("NVIDIA GeForce RTX 4090") + _CMAKE + _RUN, expect=None),
        Example("This is on a Jetson Thor.\n" + _CUBINS + "101", expect=None),
        Example(_CMAKE + _RUN, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, PrecisionSign.BUILT_FOR_OTHER_GPU)):
        return
    built, target = found.detail("built"), found.detail("target") or "<jetson-orin, jetson-thor, auto-thor or gb10>"
    severity, certainty = (found.severity, found.certainty)
    yield Problem(
        severity=severity,
        certainty=LIKELY if found.logged and (found.detail("doubt") or not built) else certainty,
        title=f"The attention kernels were compiled for {f'SM {built}' if built else 'other GPU architectures'}, "
        f"and not for {found.gpu}",
        explanation="Without the toolchain file CMake builds for desktop and server GPUs, even on the board itself.",
        fix=f"In an empty build folder, run cmake with {_TOOLCHAIN} -DEMBEDDED_TARGET={target}, and compile again. "
        "Then rebuild the engine.",
        evidence=[*found.evidence, subject.facts.get(HostKey.NAMED_GPU)],
        folds=found.lead_up,
    )
