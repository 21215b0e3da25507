"""SGLang: data types, quantisation and attention back ends."""

from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign, PrecisionTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.floors import Floor, predictor
from inspectors.runtimes.topic import Topic

_KERNEL, _CHOSEN = PrecisionKey.ATTENTION_KERNEL, PrecisionSign.NO_CHOSEN_KERNEL

TOPIC = Topic(
    settings={Origin.LAUNCH: {_KERNEL: "attention_backend"}},
    spellings={_KERNEL: "--attention-backend"},
    traits={
        PrecisionTrait.FLAG_MUST_MATCH_CHECKPOINT: Span(),
    },
    predict=predictor(
        Floor(PrecisionSign.GPU_TOO_OLD, Key.CAPABILITY, ".", 7.5),
        Floor(PrecisionSign.NO_QUANTISED_KERNEL, Key.QUANTIZATION, "^fp8|marlin|mxfp4", 8.0),
        Floor(PrecisionSign.NO_FP8, Key.QUANTIZATION, "^fp8-block", 8.9, Span(before="0.5"), lowest=8.0, doubted=True),
        Floor(PrecisionSign.NO_FLASH_ATTENTION, _KERNEL, "^fa3$", 8.0),
        Floor(PrecisionSign.NO_FLASH_ATTENTION_3, _KERNEL, "^fa3$", 99, lowest=10.0),
        Floor(PrecisionSign.NO_LATENT_KERNEL, _KERNEL, "^flashmla$", 9.0),
        Floor(_CHOSEN, _KERNEL, "^(?:trtllm|cutlass)_mla$", 10.0),
        Floor(_CHOSEN, _KERNEL, "^trtllm_mha$", 9.0),
    ),
)
