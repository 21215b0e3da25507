"""The runtime knows the quantisation method, and cannot run it on these layers.

Fused layers must be quantised alike, experts need kernels of their own, and each kernel takes only some bit widths.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "    assert self.quant_method is not None\nAssertionError",
        "NotImplementedError: No NvFp4 MoE backend supports the deployment configuration.",
    ],
    silent=[
        vllm("--quantization moe_wna16"),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/16713", "https://github.com/vllm-project/vllm/issues/22001"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, PrecisionSign.SCHEME_UNSUPPORTED)
