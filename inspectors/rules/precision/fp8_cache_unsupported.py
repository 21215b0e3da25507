"""The KV cache is FP8, and the attention kernel cannot read FP8 on this GPU.

FlashAttention reads an FP8 cache only on Hopper, and Triton's kernels read E4M3 only from Ada on. FlashInfer reads it
on Ampere too. Jetson Orin has no FP8 at all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import fp8_cache_is_at_fault
from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign

NO_FP8_CACHE = Message(
    Wording("VLLM_USE_V1=1 is not supported with --kv-cache-dtype", runtime="vllm"),
    Wording("FlashAttention does not support ", then="(?i:fp8) kv-cache on this device"),
    sign=PrecisionSign.NO_FP8_CACHE,
)

_SERVE = "vllm serve ./model --kv-cache-dtype fp8\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _SERVE + "ValueError: type fp8e4nv not supported in this architecture.",
            expect="The KV cache is FP8, which the attention kernel cannot read on this",
        ),
        Example(
            _SERVE + "NotImplementedError: FlashAttention does not support fp8 kv-cache on this device.",
            expect="The KV cache is FP8, which the attention kernel cannot read on this",
        ),
        Example(
            on("Orin (nvgpu)") + "tensorrt-edgellm-quantize-llm --model_dir m --kv_cache_quantization fp8",
            expect="The KV cache is FP8, which the attention kernel cannot read on the",
        ),
        Example(on("NVIDIA A100-SXM4-80GB") + _SERVE, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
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
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"The KV cache is FP8, which the attention kernel cannot read on {found.gpu}",
        explanation="Most kernels need Ada or Hopper hardware (compute capability 8.9 or more) for an FP8 KV cache.",
        fix=f"Remove {cache.name if cache and cache.name else subject.spell(Key.KV_DTYPE)}; the cache then holds half "
        f"as many tokens.{keep}",
        evidence=[*found.evidence, cache],
        folds=found.lead_up,
    )
