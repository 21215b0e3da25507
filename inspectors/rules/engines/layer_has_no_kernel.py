"""TensorRT has no kernel for a layer, and the log shows no lack of memory.

The layer's data type or shape is one that this GPU or this TensorRT version cannot run.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import not_survived
from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.engines import NO_IMPLEMENTATION, TACTIC_LACKS_MEMORY
from inspectors.diagnosis.symptoms.general import OUT_OF_GPU_MEMORY
from inspectors.facts.keys import Key

_NODE = "[TRT] [E] Error Code 10: Internal Error (Could not find any implementation for node {ForeignNode[a]}.)"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_NODE, expect="The build stopped because TensorRT has no kernel for a layer on this"),
        Example("[TRT] [W] Device memory is insufficient to use tactic.\n" + _NODE, expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/196"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    lines = not_survived(subject, NO_IMPLEMENTATION)
    if lines and not subject.symptoms(TACTIC_LACKS_MEMORY, OUT_OF_GPU_MEMORY):
        yield error(
            certainty=POSSIBLE,
            title=f"The build stopped because TensorRT has no kernel for a layer on {describe_gpu(subject)}",
            explanation="Every candidate was rejected, for its data type, its shape or its memory. The lines that say "
            "'Skipping tactic' before it give each reason.",
            fix="Build with a smaller batch size and input length, to rule out GPU memory. If it still fails, build in "
            "float16 without quantisation, or with a newer TensorRT.",
            evidence=[*lines, subject.facts.get(Key.GPU_NAME)],
        )
