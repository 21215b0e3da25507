"""The engine was built on another kind of GPU than the one that loads it.

TensorRT picks kernels for the GPU that it builds on. An engine does not load on another compute capability. On another
model of the same capability it loads with a warning.
"""

from collections.abc import Iterator

from inspectors.calculators.capabilities import capability_of
from inspectors.diagnosis.context.gpu_generation import describe_gpu, generation, parse_capability
from inspectors.diagnosis.examples.common import engine, triton_log
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import INFO, LIKELY, WARNING, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey

OTHER_GPU_MODEL = Message("Using an engine plan file across different models of devices", fails=False)
OTHER_GPU = Message(
    Wording(
        "The engine plan file is generated on an incompatible device",
        then=r"(?:[,.] expecting compute (?P<has>\d+\.\d) ?got compute (?P<built>\d+\.\d))?",
    )
)

_FALLBACK = "A100-SXM-80GB"
"""What the builder records for a GPU that it does not know."""
_WHY = "An engine holds kernels for one compute capability, those of the GPU that built it."
_REBUILD = "Rebuild the engine on the GPU that serves it; the converted checkpoint can be reused."
_DEVICE = "The engine plan file is generated on an incompatible device, expecting compute 7.5 got compute 8.6."


def _built_on(name: str) -> str:
    return engine().replace(
        '"max_batch_size"', f'"auto_parallel_config": {{"cluster_key": "{name}"}}, "max_batch_size"'
    )


@rule(
    confirmed_by=[OTHER_GPU, OTHER_GPU_MODEL],
    examples=[
        Example(
            _built_on("H100-SXM") + on_gpu("NVIDIA L40S"),
            expect="The engine was built for H100-SXM, and the GPU is NVIDIA L40S",
        ),
        Example(triton_log(_DEVICE), expect="The engine was built for compute capability 8.6 (Ampere)"),
        Example(
            "[TRT] [W] Using an engine plan file across different models of devices is not recommended",
            expect="The engine was built on another model of GPU than the one that loads",
        ),
        Example(_built_on("H100-SXM") + on_gpu("NVIDIA H200"), expect=None),
        Example(_built_on(_FALLBACK) + on_gpu("NVIDIA GeForce RTX 4090"), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT/issues/3130"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.facts
    built_on, capability = facts.text(EngineKey.BUILT_ON), facts.number(Key.CAPABILITY)
    if subject.symptoms(OTHER_GPU):
        built = parse_capability(subject.field("built"))
        target = f"compute capability {built:.1f} ({generation(built)})" if built else "another kind of GPU"
        yield error(
            title=f"The engine was built for {target}, and is loaded on {describe_gpu(subject)}",
            explanation=_WHY,
            fix=f"{_REBUILD} On a host with several kinds, choose the same one for both with CUDA_VISIBLE_DEVICES.",
            evidence=[facts.get(Key.GPU_NAME)],
        )
    elif subject.symptoms(OTHER_GPU_MODEL):
        yield Problem(
            severity=INFO if subject.started else WARNING,
            title="The engine was built on another model of GPU than the one that loads it",
            explanation="Its kernels were tuned for that one's processors and memory. It may be slower here, or fail.",
            fix=_REBUILD,
            evidence=[],
        )
    elif built_on and built_on != _FALLBACK and capability and Key.POOL_BLOCKS not in facts:
        if capability_of(built_on) in (None, capability):
            return
        yield error(
            certainty=LIKELY,
            title=f"The engine was built for {built_on}, and the GPU is {facts.text(Key.GPU_NAME) or 'another'}",
            explanation=_WHY,
            fix=_REBUILD,
            evidence=facts.in_effect(EngineKey.BUILT_ON, Key.GPU_NAME),
        )
