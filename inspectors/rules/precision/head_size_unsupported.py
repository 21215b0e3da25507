"""The attention kernel has no variant for the model's head size.

Kernels are compiled for a list of head sizes. Vision encoders often have others, such as 72 or 80.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "vllm serve a/b --port 80\nValueError: Head size 100 is not supported by PagedAttention. Supported head sizes "
        "are: [64, 80, 96].",
        "[TensorRT-LLM][ERROR] Assertion failed: Head size 100 is not supported by MMHA.",
        "[10:00:00.000] [ERROR] [a.cpp:1:f] Cannot implement AttentionPlugin configuration. SM: 87, HeadSize: 80",
    ],
    silent=["vllm serve a/b --port 80\nINFO Cannot use FlashAttention-2 backend for head size 80."],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (found := fault(subject, PrecisionSign.HEAD_SIZE_REFUSED)):
        return
    subject, size, sizes = found.subject, found.detail("size"), found.detail("sizes")
    switch = (
        f"Choose another back end with {subject.spell(PrecisionKey.ATTENTION_KERNEL)}: Triton and FlexAttention take "
        "nearly any size, and are slower. Or upgrade"
        if subject.can_spell(PrecisionKey.ATTENTION_KERNEL)
        else "Upgrade"
    )
    yield Alarm(
        *found.grade,
        f"{found.detail('kernel') or 'The attention kernel'} does not support the model's head size"
        + (f" of {size}" if size else ""),
        f"It is compiled for these sizes only: {sizes}." if sizes else "It is compiled for a fixed list of sizes.",
        f"{switch} to a release with a kernel for this size. The head size is part of the weights, and cannot be set.",
        [*found.seen, subject.facts.stated(Key.HEAD_SIZE)],
    )
