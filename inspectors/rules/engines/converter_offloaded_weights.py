"""The model does not fit the GPU while it is converted.

Transformers leaves what does not fit as empty meta tensors, and the converter fails when it copies one. The error does
not mention memory.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import BuildStep, EngineSign
from inspectors.runtimes.reading import Kind

_CONVERT = "[TensorRT-LLM] TensorRT-LLM version: 0.9.0\n"
_META = "NotImplementedError: Cannot copy out of meta tensor; no data!"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_CONVERT + _META, expect="The model does not fit the GPU while it is converted"),
        Example(
            _CONVERT + "Some parameters are on the meta device because they were offloaded to the cpu.", expect=None
        ),
        Example("vllm serve org/model\n" + _META, expect=None),
        Example("trtllm-serve org/model --port 80\n" + _META, expect=None),
    ],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1440",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1527",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/2451",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    # A server that loads a model on the PyTorch back end raises the same error for other reasons.
    if subject.records(BuildStep) or Kind.LAUNCH not in subject.deployment.kinds:
        yield from problems(subject, EngineSign.WEIGHTS_OFFLOADED)
