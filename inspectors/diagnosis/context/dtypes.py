"""What the rules about data types and quantisation flags share."""

from inspectors.diagnosis.context.gpu_faults import Fault
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionSign

_OVERFLOWING = ("gemma2", "gemma3", "gemma3_text", "glm4", "plamo2")


def overflows_float16(facts: Facts) -> bool:
    return facts.text(Key.MODEL_TYPE) in _OVERFLOWING


def quantisation_flag(facts: Facts) -> tuple[Fact | None, str]:
    flag = facts.get(Key.QUANTIZATION, Standing.CONFIGURED)
    return flag, str(flag).lower() if flag else ""


def fp8_cache_is_at_fault(found: Fault) -> bool:
    """A kernel that fails on FP8 does not say whether it was reading the weights or the KV cache."""
    facts = found.subject.facts
    has_fp8_weights = "fp8" in (facts.text(Key.QUANTIZATION) or "").lower()
    return found.sign is PrecisionSign.NO_FP8 and facts.text(Key.KV_DTYPE) == "fp8" and not has_fp8_weights


def is_in_unsafe_float16(facts: Facts) -> bool:
    """Whether float16 was chosen for a model that overflows in it."""
    dtype = facts.stated(Key.DTYPE)
    is_half = dtype is not None and dtype.value == "float16" and dtype.standing is not Standing.DECLARED
    return is_half and overflows_float16(facts)
