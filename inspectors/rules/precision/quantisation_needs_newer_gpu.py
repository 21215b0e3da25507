"""The weights are quantised in a way that this GPU has no kernels for.

FP8 needs Ada or Hopper (compute capability 8.9), NVFP4 needs Blackwell, and AWQ needs Turing. vLLM runs most FP8 and
FP4 checkpoints on Ampere, and from 0.14 on Turing, through weight-only Marlin kernels; that is no fault. Its Triton
kernels for FP8 experts and blocks have no such fallback in older releases.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import fp8_cache_is_at_fault
from inspectors.diagnosis.context.gpu_faults import capability_in, fault, generation, on
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.facts.versions import Span

NO_QUANTISED_KERNEL = Message(
    Wording("Arch unsupported for CUTLASS mixed type GEMM", runtime="tensorrt-llm"),
    Wording("W4A(fp)8 kernel is unsupported on pre-", runtime="tensorrt-llm"),
    Wording("Unsupported SM version for FP8 block scaling GEMM", runtime="tensorrt-llm"),
    Wording(
        " is not supported for the current GPU. Minimum capability: ",
        pattern=r"method (?P<method>[\w+ -]{1,40}?) is not supported for the current GPU\. Minimum capability: "
        r"(?P<least>\d+)\. Current capability: (?P<has>\d+)",
    ),
    Wording(
        "Quantization scheme is not supported for ",
        then=r"[', ]*the current GPU\. Min capability: (?P<least>\d+)[.', ]*Current capability: (?P<has>\d+)",
    ),
    Wording("Failed to find a kernel that can implement the ", then=r"(?P<method>\w+) linear layer"),
    "No compiled cutlass_scaled_mm for a compute capability",
    "No compiled cutlass_scaled_mm for CUDA device capability",
    "requires CUDA_ARCH >= 8.0",
    "Error: cutlass_scaled_mm_sm80_epilogue",
    Wording("cutlass_gemm_caller", pattern="Error: cutlass_gemm_caller.{0,200}Error Internal"),
    sign=PrecisionSign.NO_QUANTISED_KERNEL,
)
NO_FP4 = Message(
    Wording("FP4 Gemm not supported before Blackwell", runtime="tensorrt-llm"),
    "precision require hardware with FP4 support",
    "Current platform does not support NVFP4 quantization",
    "No compiled nvfp4 quantization kernel",
    "No compiled nvfp4 mm kernel",
    "Arch unsupported for CUTLASS FP4 GEMM",
    sign=PrecisionSign.NO_FP4,
)
EMULATES_FP8 = {"sglang": Span("0.5"), "vllm": Span()}

_A100, _FP8 = on("NVIDIA A100-SXM4-80GB"), model_config(quantization_config={"quant_method": "fp8"})
_QUANTISE = "python quantize.py --model_dir m --qformat "
_E4NV = "ValueError: type fp8e4nv not supported in this architecture.\n"
_FORMATS = {PrecisionSign.NO_FP8: ("FP8", 8.9), PrecisionSign.NO_FP4: ("NVFP4", 10.0)}
_EXAMPLES = {8.9: " (L4, L40S, RTX 4090, H100)", 10.0: " (B200, RTX 5090, Thor)", 8.0: " (A10, A100, RTX 3090)"}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_A100 + _QUANTISE + "fp8", expect="SmoothQuant) instead. That takes a new conversion and build"),
        Example(
            on("NVIDIA H100 PCIe") + "pip install tensorrt_llm==0.20.0\n" + _QUANTISE + "nvfp4",
            expect="The model uses NVFP4 quantisation, which the NVIDIA H100 PCIe (Hopper",
        ),
        Example(
            on("Tesla V100-SXM2-32GB") + "vllm serve ./model --quantization awq",
            expect="The model uses awq quantisation, which the Tesla V100-SXM2-32GB (Volta",
        ),
        Example(
            on("Tesla T4") + _FP8 + "pip install vllm==0.10.2\nvllm serve ./model --dtype half",
            expect="The model uses fp8 quantisation, which the Tesla T4 (Turing",
        ),
        Example(
            on("Orin (nvgpu)") + "tensorrt-edgellm-quantize-llm --model_dir m --quantization nvfp4",
            expect="The model uses NVFP4 quantisation, which the Orin (nvgpu) (Ampere",
        ),
        Example(
            _A100 + "python -m fastdeploy.entrypoints.openai.api_server --model m --quantization block_wise_fp8",
            expect="SmoothQuant) instead. Or move to a GPU that is Ada or newer",
        ),
        Example(
            "[TRT] [E] Error Code 9: Internal Error (Networks with FP8 precision require hardware with FP8 support.)",
            expect="The model uses FP8 quantisation, which this GPU does not support",
        ),
        Example(
            "ValueError: The quantization method awq is not supported for the current GPU. Minimum capability: 75. "
            "Current capability: 70.",
            expect="The model uses awq quantisation, which this GPU (Volta",
        ),
        Example(
            "triton.compiler.errors.CompilationError: at 1:0:\n" + _E4NV,
            expect="The model uses FP8 quantisation, which this GPU does not support",
        ),
        Example(_A100 + _FP8 + "vllm serve ./model --port 80", expect=None),
        Example(on("Tesla T4") + _FP8 + "pip install vllm==0.19.0\nvllm serve ./model --dtype half", expect=None),
        Example(on("NVIDIA L4") + _QUANTISE + "fp8", expect=None),
        Example(_A100 + _QUANTISE + "int4_awq", expect=None),
        Example(_A100 + "tensorrt-edgellm-quantize-llm --model_dir m --quantization nvfp4", expect=None),
        Example("vllm serve ./model --kv-cache-dtype fp8\n" + _E4NV, expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/40851"],
)
def check(subject: Subject) -> Iterator[Problem]:
    found = fault(subject, PrecisionSign.NO_QUANTISED_KERNEL, *_FORMATS)
    if not found or fp8_cache_is_at_fault(found):
        return
    subject, stated = found.subject, found.subject.facts.get(Key.QUANTIZATION)
    name, least = found.detail("method") or str(stated or ""), capability_in(found.detail("least"))
    if isinstance(found.sign, PrecisionSign) and found.sign in _FORMATS:
        name, least = _FORMATS[found.sign]
    has = found.capability or 0
    if least and has < least:
        newer = f"{generation(least)} or newer{_EXAMPLES.get(least, '')}"
        why, move = f"It needs compute capability {least:.1f}: {newer}.", f"a GPU that is {generation(least)} or newer"
    else:
        why, move = "Its kernels are built for some generations only.", "a newer release, built for this GPU"
    others = (
        "GPTQ or INT8 weights, or unquantised float16"
        if 0 < has < 7.5
        else "FP8 or INT4 AWQ"
        if has >= 8.9 and "fp4" in name.lower()
        else "INT4 AWQ or unquantised weights"
        if has >= 10
        else "INT4 AWQ, GPTQ or INT8 (weight-only or SmoothQuant)"
    )
    emulates = subject.has(EMULATES_FP8) is not False and (not has or 7.5 <= has < (least or 0))
    upgrade = " A newer release may run it through weight-only Marlin kernels." * (emulates and "fp" in name.lower())
    rebuild = " That takes a new conversion and build." * (subject.facts.text(Key.BACKEND) == "engine")
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"The model uses {name} quantisation, which {found.gpu} does not support"
        if name and least and has < least
        else f"This release has no working kernel for the model's {name + ' ' * bool(name)}quantisation on {found.gpu}",
        explanation=why + " Some releases have a fallback, and the inputs do not give the release." * found.doubted,
        fix=f"Use a checkpoint with {others} instead.{rebuild} Or move to {move}.{upgrade}",
        evidence=[*found.evidence, stated],
        folds=found.lead_up,
    )
