"""An attention or matrix kernel is in use that was not written for this GPU.

FlashAttention 2 and context FMHA need Ampere. Paged context FMHA has no Volta kernels. FlashAttention 3, FlashMLA and
DeepGEMM need Hopper, and attention sinks (gpt-oss) need FlashAttention 3 or the Triton back end.
"""

from collections.abc import Iterator
from typing import NamedTuple

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.examples.common import model_config, trt_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign
from inspectors.facts.vocabulary import AnyKey, AnySign

NO_FLASH_ATTENTION = Message(
    "FlashAttention only supports Ampere GPUs or newer",
    "Flash attention currently only supported",
    sign=PrecisionSign.NO_FLASH_ATTENTION,
)
NO_FLASH_ATTENTION_3 = Message(
    "FlashAttention v3 Backend requires SM",
    "full_cuda_graph is only supported with FA3",
    "flash_attn at sgl-kernel is only supported on sm90",
    sign=PrecisionSign.NO_FLASH_ATTENTION_3,
)
NO_SINKS = Message(
    "Error: Sinks are only supported in FlashAttention 3",
    "FlashInfer backend currently does not support attention sinks",
    sign=PrecisionSign.NO_SINKS,
)
NO_LATENT_KERNEL = Message(
    Wording(" is only supported on Hopper", pattern=r"Error\b.{0,200}FlashMLA[\w ]{0,10} is only supported on Hopper"),
    sign=PrecisionSign.NO_LATENT_KERNEL,
)
NO_DEEP_GEMM = Message(
    Wording("): Unsupported architecture", pattern="(?i:deep_?gemm|csrc/apis).{0,200}Unsupported arch"),
    sign=PrecisionSign.NO_DEEP_GEMM,
)
NO_CHOSEN_KERNEL = Message(
    Wording("Error: TRTLLM M", pattern="(?P<method>TRTLLM M[LH]A) backend[a-z ]{0,20} is only supported on"),
    runtime="sglang",
    sign=PrecisionSign.NO_CHOSEN_KERNEL,
)
NO_FUSED_ATTENTION = Message(
    Wording(
        "Assertion failed: Unsupported architecture",
        pattern="Unsupported architecture.{0,300}(?:fmhaRunner|FusedMultiHead)",
    ),
    "Assertion failed: FMHA kernels are not found",
    runtime="tensorrt-llm",
    sign=PrecisionSign.NO_FUSED_ATTENTION,
)
NO_PAGED_ATTENTION = Message(
    "Context FMHA is not supported on Volta", runtime="tensorrt-llm", sign=PrecisionSign.NO_PAGED_ATTENTION
)
NO_FP8_ATTENTION = Message("FP8 FMHA cannot be enabled", runtime="tensorrt-llm", sign=PrecisionSign.NO_FP8_ATTENTION)
NO_XFORMERS = Message("Error: No operator found for `memory_efficient_attention", sign=PrecisionSign.NO_XFORMERS)


class _Kernel(NamedTuple):
    name: str
    needs: str
    fix: str
    key: AnyKey = PrecisionKey.ATTENTION_KERNEL


_KERNELS: dict[AnySign, _Kernel] = {
    PrecisionSign.NO_FLASH_ATTENTION: _Kernel(
        "FlashAttention",
        "It needs Ampere or newer (compute capability 8.0).",
        "Leave {setting} unset, or choose the Triton or xFormers back end, which is slower. If the model's own code "
        "calls it, uninstall flash-attn.",
    ),
    PrecisionSign.NO_FLASH_ATTENTION_3: _Kernel(
        "FlashAttention 3",
        "It is written for Hopper, and has no Blackwell kernels.",
        "Leave {setting} unset, or choose FlashInfer or Triton, and turn off any option that needs FlashAttention 3.",
    ),
    PrecisionSign.NO_XFORMERS: _Kernel(
        "xFormers attention",
        "The lines after the error give each kernel's reason: the GPU's capability, bfloat16 on a GPU older than "
        "Ampere, or a package that was built for another PyTorch or without CUDA.",
        "Install the xformers build that matches this PyTorch and CUDA, use --dtype float16 on an older GPU, or choose "
        "another back end with {setting}.",
    ),
    PrecisionSign.NO_SINKS: _Kernel(
        "Attention with sinks",
        "This model (gpt-oss, for one) has attention sinks, which FlashAttention handles only in version 3, on Hopper.",
        "Choose the Triton back end with {setting}: TRITON_ATTN, or TRITON_ATTN_VLLM_V1 in vLLM 0.10. Newer releases "
        "choose it themselves.",
    ),
    PrecisionSign.NO_LATENT_KERNEL: _Kernel(
        "FlashMLA",
        "It needs Hopper or data-centre Blackwell. Models with sparse attention (DeepSeek V3.2, GLM-5) depend on it.",
        "Leave {setting} unset, so that a Triton MLA kernel is chosen. A model with sparse attention needs an H100 or "
        "newer GPU.",
    ),
    PrecisionSign.NO_DEEP_GEMM: _Kernel(
        "DeepGEMM",
        "It needs Hopper or data-centre Blackwell.",
        "Turn it off: VLLM_USE_DEEP_GEMM=0 in vLLM, SGLANG_ENABLE_JIT_DEEPGEMM=0 in SGLang. A model with sparse "
        "attention cannot do without it, and needs an H100 or B200.",
    ),
    PrecisionSign.NO_CHOSEN_KERNEL: _Kernel(
        "The {method} attention back end",
        "It is written for Blackwell.",
        "Leave {setting} unset, so that one is chosen for this GPU.",
    ),
    PrecisionSign.NO_FUSED_ATTENTION: _Kernel(
        "Context FMHA (fused attention)",
        "Its kernels exist for Ampere and newer GPUs, in float16 and bfloat16, and for the usual head sizes.",
        "Rebuild with --context_fmha disable (for build.py, leave out --enable_context_fmha). Long prompts then take "
        "more memory, and KV cache reuse and chunked context are lost.",
        PrecisionKey.FUSED_ATTENTION,
    ),
    PrecisionSign.NO_PAGED_ATTENTION: _Kernel(
        "Paged context FMHA",
        "It has no kernels for Volta, so the build or the engine's load stops with an assertion.",
        "Rebuild with {setting} disable, and do without KV cache reuse and chunked context. To keep them, use an "
        "Ampere or newer GPU.",
        Key.PAGED_FMHA,
    ),
    PrecisionSign.NO_FP8_ATTENTION: _Kernel(
        "FP8 context FMHA",
        "It needs Hopper. Ada has it from release 0.12, and the RTX 50 series from 0.20.",
        "Rebuild with {setting} disable; the weights stay FP8. Or upgrade, on a GPU that a later release supports.",
        PrecisionKey.FP8_ATTENTION,
    ),
}
_BUILD, _SGLANG = "trtllm-build --checkpoint_dir c ", "python -m sglang.launch_server --model m --attention-backend "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            on("Tesla V100-SXM2-32GB") + _BUILD + "--use_paged_context_fmha enable",
            expect="Paged context FMHA does not run on the Tesla V100-SXM2-32GB (Volta",
        ),
        Example(
            on("Tesla T4") + _BUILD + "--context_fmha enable",
            expect="Context FMHA (fused attention) does not run on the Tesla T4 (Turing",
        ),
        Example(
            on("NVIDIA L40") + "pip install tensorrt_llm==0.11.0\n" + _BUILD + "--use_fp8_context_fmha enable",
            expect="FP8 context FMHA does not run on the NVIDIA L40 (Ada",
        ),
        Example(
            on("NVIDIA B200") + _SGLANG + "fa3", expect="FlashAttention 3 does not run on the NVIDIA B200 (Blackwell"
        ),
        Example(
            on("NVIDIA H200") + _SGLANG + "trtllm_mla",
            expect="The trtllm_mla attention back end does not run on the NVIDIA H200",
        ),
        Example(
            on("Tesla T4") + "pip install vllm==0.19.0\nvllm serve ./m --attention-backend FLASH_ATTN",
            expect="FlashAttention does not run on the Tesla T4 (Turing",
        ),
        Example(
            on("NVIDIA A800")
            + model_config(kv_lora_rank=512, qk_rope_head_dim=64, index_head_dim=128, index_n_heads=64)
            + "pip install vllm==0.19.0\nvllm serve ./m -tp 8",
            expect="FlashMLA does not run on the NVIDIA A800 (Ampere",
        ),
        Example(
            "RuntimeError: FlashAttention only supports Ampere GPUs or newer.",
            expect="FlashAttention does not run on this GPU",
        ),
        Example(
            "NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:",
            expect="xFormers attention does not run on this GPU",
        ),
        Example(
            "AssertionError: Sinks are only supported in FlashAttention 3",
            expect="Attention with sinks does not run on this GPU",
        ),
        Example(
            "RuntimeError: Assertion error (csrc/apis/attention.hpp:211): Unsupported architecture",
            expect="DeepGEMM does not run on this GPU",
        ),
        Example(
            trt_log("Assertion failed: Unsupported architecture (kernels/fmhaRunner.cpp:87)", level="ERROR"),
            expect="Context FMHA (fused attention) does not run on this GPU",
        ),
        Example(
            trt_log("Assertion failed: FP8 FMHA cannot be enabled on pre-Hopper Arch.", level="ERROR"),
            expect="FP8 context FMHA does not run on this GPU",
        ),
        Example(on("NVIDIA A10") + _BUILD + "--use_paged_context_fmha enable", expect=None),
        Example(on("Tesla T4") + _BUILD + "--context_fmha disable", expect=None),
        Example(on("NVIDIA H200") + _SGLANG + "fa3", expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (320, 1671, 1864, 2855)],
)
def check(subject: Subject) -> Iterator[Problem]:
    for sign, kernel in _KERNELS.items():
        if not (found := fault(subject, sign)):
            continue
        own = found.subject
        written = own.facts.get(kernel.key, Standing.CONFIGURED, Standing.REQUESTED)
        takes_value = written and written.evidence.text.endswith("enable")
        yield Problem(
            severity=found.severity,
            certainty=found.certainty,
            title=f"{kernel.name.format(method=found.detail('method'))} does not run on {found.gpu}",
            explanation=kernel.needs,
            fix=kernel.fix.format(setting=own.spell(kernel.key)),
            evidence=[*found.evidence, written],
            patch=edits.change(written, "disable") if takes_value else edits.remove(written),
            folds=found.lead_up,
        )
