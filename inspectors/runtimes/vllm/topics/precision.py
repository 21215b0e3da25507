"""vLLM: data types, quantisation and attention back ends."""

from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign, PrecisionTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.floors import SET_BY_USER, Floor, predictor
from inspectors.runtimes.topic import Topic

_KERNEL, _QUANTISED = PrecisionKey.ATTENTION_KERNEL, PrecisionSign.NO_QUANTISED_KERNEL

TOPIC = Topic(
    settings={
        Origin.LAUNCH: {_KERNEL: "attention_backend attention_config.backend"},
        Origin.ENVIRONMENT: {_KERNEL: "VLLM_ATTENTION_BACKEND"},
    },
    spellings={_KERNEL: "--attention-backend (VLLM_ATTENTION_BACKEND in older releases)"},
    traits={
        PrecisionTrait.FLAG_MUST_MATCH_CHECKPOINT: Span(),
    },
    predict=predictor(
        Floor(PrecisionSign.NO_BFLOAT16, Key.DTYPE, "bfloat16", 8.0, standings=SET_BY_USER),
        # Later releases turn a checkpoint's own bfloat16 into float16.
        Floor(PrecisionSign.NO_BFLOAT16, Key.DTYPE, "bfloat16", 8.0, Span(before="0.8.5"), doubted=True),
        Floor(_QUANTISED, Key.QUANTIZATION, "mxfp4", 8.0),
        Floor(_QUANTISED, Key.QUANTIZATION, "^fp8|marlin|nvfp4", 8.0, Span(before="0.14"), doubted=True),
        Floor(_QUANTISED, Key.QUANTIZATION, "^fp8|marlin|nvfp4|^awq", 7.5),
        Floor(PrecisionSign.NO_FP8, Key.QUANTIZATION, "^fp8-block", 8.9, Span(before="0.8.5"), lowest=8.0),
        Floor(PrecisionSign.NO_FLASH_ATTENTION, _KERNEL, "^FLASH_ATTN$", 8.0, Span(since="0.12")),
        Floor(PrecisionSign.NO_LATENT_KERNEL, _KERNEL, "^FLASHMLA|^FLASH_ATTN_MLA", 9.0, Span(since="0.12")),
        Floor(PrecisionSign.NO_LATENT_KERNEL, Key.INDEX_SIZE, ".", 9.0, Span(before="0.20"), doubted=True),
        Floor(PrecisionSign.GPU_TOO_OLD, Key.CAPABILITY, ".", 7.0),
        Floor(PrecisionSign.GPU_TOO_NEW, Key.CAPABILITY, ".", 99, Span(before="0.8"), lowest=10.0),
    ),
)
