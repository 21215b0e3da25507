"""The engine was built on another kind of GPU, or another platform, than the one that loads it.

TensorRT picks kernels for the GPU that it builds on. An engine does not load on another compute capability, or on
another operating system or CPU architecture. On another model of the same capability it loads with a warning.
"""

from collections.abc import Iterator

from inspectors.calculators.capabilities import capability_of
from inspectors.diagnosis.context.gpu_faults import capability_in, fault, generation, on
from inspectors.diagnosis.examples.common import engine, triton_log
from inspectors.diagnosis.rule import (
    INFO,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey

OTHER_GPU_MODEL = Message("Using an engine plan file across different models of devices", fails=False)
OTHER_GPU = Message(
    Wording(
        "The engine plan file is generated on an incompatible device",
        then=r"(?:[,.] expecting compute (?P<has>\d+\.\d) ?got compute (?P<built>\d+\.\d))?",
    )
)
OTHER_PLATFORM = Message("Platform specific tag mismatch detected")

_FALLBACK = "A100-SXM-80GB"
"""What the builder records for a GPU that it does not know."""
_REBUILD = "Rebuild the engine on the GPU that serves it; the converted checkpoint can be reused"
_DEVICE = "The engine plan file is generated on an incompatible device, expecting compute 7.5 got compute 8.6."


def _built_on(name: str) -> str:
    return engine().replace(
        '"max_batch_size"', f'"auto_parallel_config": {{"cluster_key": "{name}"}}, "max_batch_size"'
    )


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _built_on("H100-SXM") + on("NVIDIA L40S"),
            expect="The engine was built for H100-SXM, and the GPU is NVIDIA L40S",
        ),
        Example(triton_log(_DEVICE), expect="The engine was built for compute capability 8.6 (Ampere)"),
        Example(
            "[TRT] [E] Error Code 1: Serialization (Platform specific tag mismatch detected.)",
            expect="The engine was built on another platform than the one that loads it",
        ),
        Example(
            "[TRT] [W] Using an engine plan file across different models of devices is not recommended",
            expect="The engine was built on another model of GPU than the one that loads",
        ),
        Example(_built_on("H100-SXM") + on("NVIDIA H200"), expect=None),
        Example(_built_on(_FALLBACK) + on("NVIDIA GeForce RTX 4090"), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT/issues/3130"],
)
def check(subject: Subject) -> Iterator[Problem]:
    why = "An engine holds kernels for one compute capability, those of the GPU that built it."
    if found := fault(subject, OTHER_GPU):
        built = capability_in(found.detail("built"))
        where = f"compute capability {built:.1f} ({generation(built)})" if built else "another kind of GPU"
        choose = "On a host with several kinds, choose the same one for both with CUDA_VISIBLE_DEVICES."
        title = f"The engine was built for {where}, and is loaded on {found.gpu}"
        yield error(title=title, explanation=why, fix=f"{_REBUILD}. {choose}", evidence=found.evidence)
    elif found := fault(subject, OTHER_PLATFORM):
        yield error(
            title="The engine was built on another platform than the one that loads it",
            explanation="An engine does not carry over between Linux and Windows, or between x86 and Arm.",
            fix="Rebuild the engine on the machine, or in the container, that serves it.",
            evidence=found.seen,
        )
    elif noted := subject.symptoms(OTHER_GPU_MODEL):
        yield Problem(
            severity=INFO if subject.started else WARNING,
            title="The engine was built on another model of GPU than the one that loads it",
            explanation="Its kernels were tuned for that one's processors and memory. It may be slower here, or fail.",
            fix=f"{_REBUILD}.",
            evidence=noted,
        )
    elif subject.deployment.outcome != "started":
        for facts in (each.facts for each in subject.deployment.engines if Key.POOL_BLOCKS not in each.facts):
            name, has = facts.text(EngineKey.BUILT_ON), facts.number(Key.CAPABILITY)
            if name and name != _FALLBACK and has and capability_of(name) not in (None, has):
                title = f"The engine was built for {name}, and the GPU is {facts.text(Key.GPU_NAME) or 'another'}"
                evidence = facts.in_effect(EngineKey.BUILT_ON, Key.GPU_NAME)
                yield error(certainty=LIKELY, title=title, explanation=why, fix=f"{_REBUILD}.", evidence=evidence)
