"""The GPU has no CUDA memory pools, which TensorRT-LLM allocates from.

Reports come from virtual GPUs, and from Windows in TCC mode. The engine loads, and the first allocation fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_CALL = "CUDA runtime error in cudaDeviceGetDefaultMemPool(&memPool, device): "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            trt_log(_CALL + "operation not supported", level="ERROR"),
            expect="This GPU has no CUDA memory pools, which TensorRT-LLM allocates from",
        ),
        Example(trt_log(_CALL + "out of memory", level="ERROR"), expect=None),
    ],
    sources=["https://github.com/NVIDIA/ChatRTX/issues/49", "https://github.com/NVIDIA/TensorRT-LLM/issues/1821"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.NO_MEMORY_POOLS)
