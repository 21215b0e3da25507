"""An engine uses INT8 or INT4 weight-only, SmoothQuant or an INT8 KV cache, on a data-centre Blackwell GPU.

TensorRT-LLM's builder refuses these on compute capabilities 10.0 to 11.x. AWQ and GPTQ are not affected.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionSign

_CONVERT = "python convert_checkpoint.py --model_dir m --use_weight_only"


@rule(
    Scope.DEPLOYMENT,
    fires=[on("NVIDIA B200") + _CONVERT, "RuntimeError: INT8/INT4 quantization is not supported on SM>=100."],
    silent=[on("NVIDIA H200") + _CONVERT, on("NVIDIA B200") + "python quantize.py --qformat int4_awq"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if found := fault(subject, PrecisionSign.NO_INT8):
        yield Alarm(
            *found.grade,
            f"The engine uses integer quantisation, which cannot be built for {found.gpu}",
            "There are no INT8 or INT4 weight-only, SmoothQuant or INT8 KV cache kernels for Blackwell (SM 100).",
            "Quantise with --qformat fp8 or --qformat nvfp4, use an FP8 or unquantised KV cache, and build again.",
            found.evidence,
        )
