"""An engine uses INT8 or INT4 weight-only, SmoothQuant or an INT8 KV cache, on a data-centre Blackwell GPU.

TensorRT-LLM's builder refuses these on compute capabilities 10.0 to 11.x. AWQ and GPTQ are not affected.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.context.gpu_limits import GpuLimit, gpu_mismatch
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, rule
from inspectors.facts.keys import Key

NO_INT8 = Message(" is not supported on SM>=100", runtime="tensorrt-llm")

_CONVERT = "python convert_checkpoint.py --model_dir m --use_weight_only"

INTEGER_KERNELS = (
    GpuLimit("tensorrt-llm", Key.QUANTIZATION, r"^int[48](?:_wo|_sq)?$|^w[48]a16$|^w8a8_sq", lowest=10.0, below=12.0),
    GpuLimit("tensorrt-llm", Key.KV_DTYPE, "int8", lowest=10.0, below=12.0),
)


@rule(
    confirmed_by=[NO_INT8],
    examples=[
        Example(on_gpu("NVIDIA B200") + _CONVERT, expect="cannot be built for the NVIDIA B200 (Blackwell"),
        Example(
            "RuntimeError: INT8/INT4 quantization is not supported on SM>=100.", expect="cannot be built for this GPU"
        ),
        Example(on_gpu("NVIDIA H200") + _CONVERT, expect=None),
        Example(on_gpu("NVIDIA B200") + "python quantize.py --qformat int4_awq", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if found := gpu_mismatch(subject, INTEGER_KERNELS, NO_INT8):
        yield Problem(
            severity=found.severity,
            certainty=found.certainty,
            title=f"The engine uses integer quantisation, which cannot be built for {describe_gpu(subject)}",
            explanation="There are no INT8 or INT4 weight-only, SmoothQuant or INT8 KV cache kernels for Blackwell (SM "
            "100).",
            fix="Quantise with --qformat fp8 or --qformat nvfp4, use an FP8 or unquantised KV cache, and build again.",
            evidence=found.evidence,
        )
