"""The kinds of value that a fact can have: checking them, and showing them."""

import math
from collections import Counter
from enum import Enum, StrEnum

from inspectors.facts.errors import InputError
from inspectors.facts.safe_text import shorten
from inspectors.facts.units import format_bytes, parse_number, parse_size

Value = int | float | bool | str | tuple[int, ...] | None


class Unit(Enum):
    SMALL = "a count of layers, heads or ranks"
    COUNT = "count"
    SOME = "a count that may be 0"
    TOKENS = "tokens"
    BYTES = "bytes"
    NUMBER = "number"
    FLAG = "flag"
    TEXT = "text"
    DTYPE = "dtype"
    LIST = "list"
    MIXERS = "one Mixer's letter for each layer"


class Mixer(StrEnum):
    """How a layer mixes tokens, which decides what it keeps between steps."""

    FULL = "F"
    SLIDING = "S"
    CHUNKED = "C"
    RECURRENT = "R"
    BOTH = "B"
    NONE = "-"

    @property
    def label(self) -> str:
        return _MIXERS[self]


_MIXERS = {
    "F": "full attention",
    "S": "sliding window",
    "C": "chunked attention",
    "R": "recurrent",
    "B": "attention and recurrent",
    "-": "feed-forward only",
}
_DTYPES = {
    **dict.fromkeys(("fp16", "half", "khalf"), "float16"),
    **dict.fromkeys(("fp32", "float"), "float32"),
    **dict.fromkeys(("kfp8", "fp8_e4m3", "fp8_e5m2", "fp8_inc", "fp8_ds_mla", "float8_e4m3fn"), "fp8"),
    **dict.fromkeys(("fp4", "fp4_e2m1"), "nvfp4"),
    "bf16": "bfloat16",
}
_FLAGS = {
    **dict.fromkeys(("true", "1", "on", "yes", "enable"), True),
    **dict.fromkeys(("false", "0", "off", "no", "disable"), False),
}


def coerce(unit: Unit, raw: object) -> Value:
    """Raises InputError when `raw` cannot be such a value."""
    match unit:
        case Unit.SMALL:
            return _whole(raw, 1, 4096)
        case Unit.COUNT | Unit.TOKENS | Unit.SOME:
            return _whole(raw, 0 if unit is Unit.SOME else 1, 2**40)
        case Unit.BYTES:
            return _whole(parse_size(raw).bytes if isinstance(raw, str) else raw, 0, 2**50)
        case Unit.NUMBER:
            return _number(raw)
        case Unit.FLAG:
            return _flag(raw)
        case Unit.LIST:
            items = raw if isinstance(raw, list | tuple) else str(raw).strip("[]").split(",")
            return tuple(_whole(item, 0, 2**40) for item in items)
        case Unit.DTYPE:
            name = shorten(str(raw), 40).lower().removeprefix("torch.")
            return _DTYPES.get(name, name)
        case Unit.MIXERS:
            if not isinstance(raw, str) or not set(raw) <= _MIXERS.keys():
                raise InputError("it is not a list of layer kinds")
            return raw
    return shorten(str(raw), 300)


def show(unit: Unit, value: Value) -> str:
    if value is None:
        return "unknown"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(f"{item:,}" for item in value[:8]) + (", …" if len(value) > 8 else "")
    if isinstance(value, str):
        if unit is Unit.MIXERS:
            return ", ".join(f"{count} {_MIXERS[letter]}" for letter, count in Counter(value).items())
        return value
    if unit is Unit.BYTES:
        return format_bytes(value)
    if unit is Unit.NUMBER:
        return f"{value:g}"
    return f"{value:,}" + (" tokens" if unit is Unit.TOKENS else "")


def _whole(raw: object, least: int, most: int) -> int:
    if isinstance(raw, str):
        digits = raw.strip().removeprefix("-")
        raw = int(raw) if digits.isdecimal() and len(digits) < 30 else raw
    elif isinstance(raw, float) and raw.is_integer():
        raw = int(raw)
    if isinstance(raw, bool) or not isinstance(raw, int) or not least <= raw <= most:
        bounds = f"from {least} to {most:,}" if isinstance(raw, int) and raw > most else f"of {least} or more"
        raise InputError(f"{shorten(repr(raw), 40)} is not a whole number {bounds}")
    return raw


def _number(raw: object) -> float:
    number = raw if isinstance(raw, float) else parse_number(shorten(str(raw), 40))
    if not math.isfinite(number):
        raise InputError(f"{number} is not a finite number")
    return number


def _flag(raw: object) -> bool:
    try:
        return _FLAGS[str(raw).lower()]
    except KeyError:
        raise InputError(f"{shorten(repr(raw), 40)} is neither true nor false") from None
