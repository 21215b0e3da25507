"""The data types and the quantisation that an engine asks for."""

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key

FLAG_MUST_MATCH_CHECKPOINT = ("vllm", "sglang")
"""The runtimes that read the quantisation method from the checkpoint, and refuse a flag that differs."""
_OVERFLOWING = ("gemma2", "gemma3", "gemma3_text", "glm4", "plamo2")


def overflows_float16(facts: Facts) -> bool:
    return facts.text(Key.MODEL_TYPE) in _OVERFLOWING


def quantisation_flag(facts: Facts) -> tuple[Fact | None, str]:
    flag = facts.get(Key.QUANTIZATION, Standing.CONFIGURED)
    return flag, str(flag).lower() if flag else ""


def only_cache_is_fp8(facts: Facts) -> bool:
    """A kernel that fails on FP8 does not say whether it was reading the weights or the KV cache."""
    has_fp8_weights = "fp8" in (facts.text(Key.QUANTIZATION) or "").lower()
    return facts.text(Key.KV_DTYPE) == "fp8" and not has_fp8_weights


def is_in_unsafe_float16(facts: Facts) -> bool:
    """Whether float16 was chosen for a model that overflows in it."""
    dtype = facts.stated(Key.DTYPE)
    is_half = dtype is not None and dtype.value == "float16" and dtype.standing is not Standing.DECLARED
    return is_half and overflows_float16(facts)
