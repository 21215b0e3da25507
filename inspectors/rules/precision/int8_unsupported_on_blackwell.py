"""An engine uses INT8 or INT4 weight-only, SmoothQuant or an INT8 KV cache, on a data-centre Blackwell GPU.

TensorRT-LLM's builder refuses these on compute capabilities 10.0 to 11.x. AWQ and GPTQ are not affected.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault, on
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionSign

NO_INT8 = Message(" is not supported on SM>=100", runtime="tensorrt-llm", sign=PrecisionSign.NO_INT8)

_CONVERT = "python convert_checkpoint.py --model_dir m --use_weight_only"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(on("NVIDIA B200") + _CONVERT, expect="cannot be built for the NVIDIA B200 (Blackwell"),
        Example(
            "RuntimeError: INT8/INT4 quantization is not supported on SM>=100.", expect="cannot be built for this GPU"
        ),
        Example(on("NVIDIA H200") + _CONVERT, expect=None),
        Example(on("NVIDIA B200") + "python quantize.py --qformat int4_awq", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if found := fault(subject, PrecisionSign.NO_INT8):
        yield Problem(
            severity=found.severity,
            certainty=found.certainty,
            title=f"The engine uses integer quantisation, which cannot be built for {found.gpu}",
            explanation="There are no INT8 or INT4 weight-only, SmoothQuant or INT8 KV cache kernels for Blackwell (SM "
            "100).",
            fix="Quantise with --qformat fp8 or --qformat nvfp4, use an FP8 or unquantised KV cache, and build again.",
            evidence=found.evidence,
        )
