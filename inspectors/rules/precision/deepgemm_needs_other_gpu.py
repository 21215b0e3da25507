"""DeepGEMM is in use on a GPU that it has no kernels for.

It serves block-scaled FP8 weights and sparse attention, on Hopper and data-centre Blackwell only.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.keys import Key

NO_DEEP_GEMM = Message(
    Wording("): Unsupported architecture", pattern="(?i:deep_?gemm|csrc/apis).{0,200}Unsupported arch"),
)
_ERROR = "RuntimeError: Assertion error ({}): Unsupported architecture"


@rule(
    confirmed_by=[NO_DEEP_GEMM],
    examples=[
        Example(_ERROR.format("csrc/apis/attention.hpp:211"), expect="DeepGEMM does not run on this GPU"),
        Example(_ERROR.format("csrc/other.hpp:20"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if subject.confirmed:
        yield error(
            title=f"DeepGEMM does not run on {describe_gpu(subject)}",
            explanation="It needs Hopper or data-centre Blackwell.",
            fix="Turn it off: VLLM_USE_DEEP_GEMM=0 in vLLM, SGLANG_ENABLE_JIT_DEEPGEMM=0 in SGLang. A model with "
            "sparse attention cannot do without it, and needs an H100 or B200.",
            evidence=[subject.facts.get(Key.GPU_NAME)],
            folds=earlier_errors(subject, subject.confirmed),
        )
