"""TensorRT has no kernel for a layer, and the log shows no lack of memory.

The layer's data type or shape is one that this GPU or this TensorRT version cannot run.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import ERROR, POSSIBLE, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.engines import EngineNotice, EngineSign

_NODE = "[TRT] [E] Error Code 10: Internal Error (Could not find any implementation for node {ForeignNode[a]}.)"


@rule(
    Scope.DEPLOYMENT,
    fires=[_NODE],
    silent=["[TRT] [W] Device memory is insufficient to use tactic.\n" + _NODE],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/196"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    found = fault(subject, EngineSign.NO_IMPLEMENTATION)
    if found and not subject.symptoms(EngineNotice.TACTIC_LACKS_MEMORY, Sign.OUT_OF_GPU_MEMORY):
        yield Alarm(
            ERROR,
            POSSIBLE,
            f"The build stopped because TensorRT has no kernel for a layer on {found.gpu}",
            "Every candidate was rejected, for its data type, its shape or its memory. The lines that say 'Skipping "
            "tactic' before it give each reason.",
            "Build with a smaller batch size and input length, to rule out GPU memory. If it still fails, build in "
            "float16 without quantisation, or with a newer TensorRT.",
            found.evidence,
        )
