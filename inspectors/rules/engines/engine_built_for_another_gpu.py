"""The engine was built on another kind of GPU, or another platform, than the one that loads it.

TensorRT picks kernels for the GPU that it builds on. An engine does not load on another compute capability, or on
another operating system or CPU architecture. On another model of the same capability it loads with a warning.
"""

from collections.abc import Iterator

from inspectors.calculators.capabilities import capability_of
from inspectors.diagnosis.context.gpu_faults import capability_in, fault, generation, on
from inspectors.diagnosis.examples.common import engine, triton_log
from inspectors.diagnosis.rule import CERTAIN, ERROR, INFO, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey, EngineNotice, EngineSign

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
    fires=[
        _built_on("H100-SXM") + on("NVIDIA L40S"),
        triton_log(_DEVICE),
        "[TRT] [E] Error Code 1: Serialization (Platform specific tag mismatch detected.)",
        "[TRT] [W] Using an engine plan file across different models of devices is not recommended",
    ],
    silent=[_built_on("H100-SXM") + on("NVIDIA H200"), _built_on(_FALLBACK) + on("NVIDIA GeForce RTX 4090")],
    sources=["https://github.com/NVIDIA/TensorRT/issues/3130"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    why = "An engine holds kernels for one compute capability, those of the GPU that built it."
    if found := fault(subject, EngineSign.OTHER_GPU):
        built = capability_in(found.detail("built"))
        where = f"compute capability {built:.1f} ({generation(built)})" if built else "another kind of GPU"
        choose = "On a host with several kinds, choose the same one for both with CUDA_VISIBLE_DEVICES."
        title = f"The engine was built for {where}, and is loaded on {found.gpu}"
        yield Alarm(ERROR, CERTAIN, title, why, f"{_REBUILD}. {choose}", found.evidence)
    elif found := fault(subject, EngineSign.OTHER_PLATFORM):
        yield Alarm(
            ERROR,
            CERTAIN,
            "The engine was built on another platform than the one that loads it",
            "An engine does not carry over between Linux and Windows, or between x86 and Arm.",
            "Rebuild the engine on the machine, or in the container, that serves it.",
            found.seen,
        )
    elif noted := subject.symptoms(EngineNotice.OTHER_GPU_MODEL):
        yield Alarm(
            INFO if subject.started else WARNING,
            CERTAIN,
            "The engine was built on another model of GPU than the one that loads it",
            "Its kernels were tuned for that one's processors and memory. It may be slower here, or fail.",
            f"{_REBUILD}.",
            noted,
        )
    elif subject.deployment.outcome != "started":
        for facts in (each.facts for each in subject.deployment.engines if Key.POOL_BLOCKS not in each.facts):
            name, has = facts.text(EngineKey.BUILT_ON), facts.number(Key.CAPABILITY)
            if name and name != _FALLBACK and has and capability_of(name) not in (None, has):
                title = f"The engine was built for {name}, and the GPU is {facts.text(Key.GPU_NAME) or 'another'}"
                evidence = facts.in_effect(EngineKey.BUILT_ON, Key.GPU_NAME)
                yield Alarm(ERROR, LIKELY, title, why, f"{_REBUILD}.", evidence)
