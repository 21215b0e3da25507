"""The KV cache is FP8, and the attention kernel cannot read FP8 on this GPU.

FlashAttention reads an FP8 cache only on Hopper, and Triton's kernels read E4M3 only from Ada on. FlashInfer reads it
on Ampere too. Jetson Orin has no FP8 at all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import fp8_cache_is_at_fault
from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign

_SERVE = "vllm serve ./model --kv-cache-dtype fp8\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _SERVE + "ValueError: type fp8e4nv not supported in this architecture.",
        _SERVE + "NotImplementedError: FlashAttention does not support fp8 kv-cache on this device.",
        on("Orin (nvgpu)") + "tensorrt-edgellm-quantize-llm --model_dir m --kv_cache_quantization fp8",
    ],
    silent=[on("NVIDIA A100-SXM4-80GB") + _SERVE],
)
def check(subject: Subject) -> Iterator[Alarm]:
    vague = fault(subject, PrecisionSign.NO_FP8)
    found = fault(subject, PrecisionSign.NO_FP8_CACHE) or (vague if vague and fp8_cache_is_at_fault(vague) else None)
    if not found:
        return
    subject, cache = found.subject, found.subject.facts.get(Key.KV_DTYPE, Standing.CONFIGURED, Standing.REQUESTED)
    keep = (
        f" To keep FP8, choose FlashInfer with {subject.spell(PrecisionKey.ATTENTION_KERNEL)}, or try fp8_e5m2."
        if subject.can_spell(PrecisionKey.ATTENTION_KERNEL)
        else " Then export and build again."
    )
    yield Alarm(
        *found.grade,
        f"The KV cache is FP8, which the attention kernel cannot read on {found.gpu}",
        "Most kernels need Ada or Hopper hardware (compute capability 8.9 or more) for an FP8 KV cache.",
        f"Remove {cache.name if cache and cache.name else subject.spell(Key.KV_DTYPE)}; the cache then holds half as "
        f"many tokens.{keep}",
        [*found.evidence, cache],
        folds=found.lead_up,
    )
