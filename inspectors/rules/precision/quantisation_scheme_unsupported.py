"""The runtime knows the quantisation method, and cannot run it on these layers.

Fused layers must be quantised alike, experts need kernels of their own, and each kernel takes only some bit widths.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "    assert self.quant_method is not None\nAssertionError",
            expect="This release cannot run a mixture-of-experts model in this",
        ),
        Example(
            "NotImplementedError: No NvFp4 MoE backend supports the deployment configuration.",
            expect="No NvFp4 kernel for the experts suits this GPU, model and layout",
        ),
        Example(vllm("--quantization moe_wna16"), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/16713", "https://github.com/vllm-project/vllm/issues/22001"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, PrecisionSign.SCHEME_UNSUPPORTED)
