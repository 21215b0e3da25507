"""TensorRT-LLM: data types, quantisation and fused attention, by GPU and release."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign
from inspectors.facts.versions import Span
from inspectors.runtimes.floors import SET_BY_USER, Floor, predictor
from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

WEIGHT_ONLY_TILE = 64
USUAL_AWQ_BLOCK = 128
_FUSED, _FP8 = PrecisionKey.FUSED_ATTENTION, PrecisionKey.FP8_ATTENTION


def _tile(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """Only for a conversion that is yet to run."""
    asked = facts.get(Key.QUANTIZATION)
    if not asked or asked.standing is not Standing.REQUESTED or not (asked.name or "").startswith("--"):
        return
    block = settings.get("awq_block_size", Origin.BUILD)
    if asked.name == "--qformat" and str(asked).endswith("_awq"):
        if size := block.whole if block else USUAL_AWQ_BLOCK:
            yield Fact(PrecisionKey.KERNEL_TILE, max(size, 1), Standing.DERIVED, (block or asked).evidence)
    elif str(asked) in ("int8", "int4", "int8_wo", "int4_wo"):
        yield Fact(PrecisionKey.KERNEL_TILE, WEIGHT_ONLY_TILE, Standing.DERIVED, asked.evidence)


TOPIC = Topic(
    signatures=(
        harmless("but set to DataType.", "A weight is cast to the engine's data type.", "Parameter was initialized as"),
        harmless("IElementWiseLayer with inputs ", "TensorRT casts one input itself.", r"\[W\] IElementWiseLayer with"),
    ),
    settings={
        Origin.BUILD: {_FUSED: "context_fmha enable_context_fmha", _FP8: "use_fp8_context_fmha"},
        Origin.ENGINE: {_FUSED: "*.plugin_config.context_fmha", _FP8: "*.plugin_config.use_fp8_context_fmha"},
    },
    spellings={_FUSED: "--context_fmha", _FP8: "--use_fp8_context_fmha"},
    derive=_tile,
    predict=predictor(
        Floor(PrecisionSign.GPU_TOO_OLD, Key.CAPABILITY, ".", 7.0),
        Floor(PrecisionSign.GPU_TOO_OLD, Key.CAPABILITY, ".", 7.5, Span(since="0.15")),
        Floor(PrecisionSign.GPU_TOO_NEW, Key.CAPABILITY, ".", 99, Span(before="0.17"), lowest=10.0),
        Floor(PrecisionSign.NO_BFLOAT16, Key.DTYPE, "bfloat16", 8.0, standings=SET_BY_USER),
        # Until then the converters made float16 unless told otherwise.
        Floor(PrecisionSign.NO_BFLOAT16, Key.DTYPE, "bfloat16", 8.0, Span(since="0.15")),
        Floor(PrecisionSign.NO_FP4, Key.QUANTIZATION, "^nvfp4", 10.0, Span(before="1.3"), doubted=True),
        Floor(PrecisionSign.NO_FP8, Key.QUANTIZATION, "fp8|w4a8_awq", 8.9),
        Floor(PrecisionSign.NO_QUANTISED_KERNEL, Key.QUANTIZATION, "awq|gptq", 7.5),
        Floor(PrecisionSign.NO_INT8, Key.QUANTIZATION, r"^int[48](?:_wo|_sq)?$|^w[48]a16$|^w8a8_sq", 12, lowest=10),
        Floor(PrecisionSign.NO_INT8, Key.KV_DTYPE, "int8", 12, lowest=10),
        Floor(PrecisionSign.NO_PAGED_ATTENTION, Key.PAGED_FMHA, "^on$", 7.5),
        Floor(PrecisionSign.NO_FUSED_ATTENTION, _FUSED, "^on$", 8.0, Span(before="0.8"), lowest=7.5, doubted=True),
        Floor(PrecisionSign.NO_FUSED_ATTENTION, _FUSED, "^on$", 8.0, Span(before="0.7")),
        Floor(PrecisionSign.NO_FP8_ATTENTION, _FP8, "^on$", 9.0, Span(before="0.12")),
    ),
)
