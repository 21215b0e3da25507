"""The KV cache is FP8, and the attention kernel cannot read FP8 on this GPU.

FlashAttention reads an FP8 cache only on Hopper, and Triton's kernels read E4M3 only from Ada on. FlashInfer reads it
on Ampere too. Jetson Orin has no FP8 at all.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import only_cache_is_fp8
from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.context.gpu_limits import ORIN, GpuLimit, gpu_mismatch
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, rule
from inspectors.diagnosis.symptoms.precision import NO_FP8
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey

NO_FP8_CACHE = Message(
    Wording("VLLM_USE_V1=1 is not supported with --kv-cache-dtype", runtime="vllm"),
    Wording("FlashAttention does not support ", then="(?i:fp8) kv-cache on this device"),
)

_SERVE = "vllm serve ./model --kv-cache-dtype fp8\n"

FP8_CACHE = (GpuLimit("edge-llm", Key.KV_DTYPE, "fp8", lowest=ORIN, below=8.9),)


@rule(
    confirmed_by=[NO_FP8_CACHE, NO_FP8],
    examples=[
        Example(
            _SERVE + "ValueError: type fp8e4nv not supported in this architecture.",
            expect="The KV cache is FP8",
        ),
        Example(
            _SERVE + "NotImplementedError: FlashAttention does not support fp8 kv-cache on this device.",
            expect="To keep FP8, choose FlashInfer",
        ),
        Example(
            on_gpu("Orin (nvgpu)") + "tensorrt-edgellm-quantize-llm --model_dir m --kv_cache_quantization fp8",
            expect="Then export and build again",
        ),
        Example(on_gpu("NVIDIA A100-SXM4-80GB") + _SERVE, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    messages = [NO_FP8_CACHE, NO_FP8] if only_cache_is_fp8(subject.facts) else [NO_FP8_CACHE]
    if not (found := gpu_mismatch(subject, FP8_CACHE, *messages)):
        return
    cache = subject.facts.get(Key.KV_DTYPE, Standing.CONFIGURED, Standing.REQUESTED)
    setting = cache.name if cache and cache.name else subject.spell(Key.KV_DTYPE)
    fix = f"Remove {setting}; the cache then holds half as many tokens."
    if subject.can_spell(PrecisionKey.ATTENTION_KERNEL):
        fix += f" To keep FP8, choose FlashInfer with {subject.spell(PrecisionKey.ATTENTION_KERNEL)}, or try fp8_e5m2."
    else:
        fix += " Then export and build again."
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"The KV cache is FP8, which the attention kernel cannot read on {describe_gpu(subject)}",
        explanation="Most kernels need Ada or Hopper hardware (compute capability 8.9 or more) for an FP8 KV cache.",
        fix=fix,
        evidence=[*found.evidence, cache],
        folds=earlier_errors(subject, subject.confirmed),
    )
