"""TensorRT-LLM: data types, quantisation and fused attention."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

WEIGHT_ONLY_TILE = 64
USUAL_AWQ_BLOCK = 128
_FUSED, _FP8 = PrecisionKey.FUSED_ATTENTION, PrecisionKey.FP8_ATTENTION


def _kernel_tile(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """The multiple that a quantised layer's width must be, for a conversion that is yet to run."""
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
    derive=_kernel_tile,
)
