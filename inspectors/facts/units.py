"""Sizes and shares, as runtimes print them and as people type them."""

import re
import time
from typing import NamedTuple

from inspectors.facts.errors import InputError

KIB, MIB, GIB, TIB = 2**10, 2**20, 2**30, 2**40

_SIZE = re.compile(r"(\d{1,20})(?:\.(\d{1,20})|,(\d{1,2}))?\s*(?:([kmgt])i?b?|b|bytes)?", re.IGNORECASE)
_UNITS = {"": 1, "k": KIB, "m": MIB, "g": GIB, "t": TIB}
_COUNTS = {"k": 1000, "K": KIB, "m": 1000**2, "M": MIB}


class Size(NamedTuple):
    bytes: int
    slack: int
    """How far the true size can be from `bytes`, given the decimals that were printed."""


def parse_size(text: str) -> Size:
    """Read `20.58 GiB`, `24G` or a number of bytes. GB means GiB, as it does in every runtime's log."""
    found = _SIZE.fullmatch(text.strip())
    if not found:
        raise InputError(f"{text!r} is not a size; write it like 20.58GiB")
    decimals, unit = found[2] or found[3] or "", _UNITS[(found[4] or "").lower()]
    scale = 10 ** len(decimals)
    return Size(int(found[1] + decimals) * unit // scale, unit // (2 * scale) if decimals else 0)


def parse_number(text: str) -> float:
    """Read `0.9`, `0,9` or `90%`."""
    text = text.strip().replace(",", ".")
    try:
        return round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)
    except ValueError:
        raise InputError(f"{text!r} is not a number") from None


def parse_count(text: str) -> str:
    """The plain digits of `32,768`, `32K` (32,768) or `32k` (32,000), as vLLM reads them. Other text is unchanged."""
    text = text.strip()
    number, scale = text[:-1], _COUNTS.get(text[-1:])
    if scale and len(number) < 12 and number.replace(".", "", 1).isdecimal():
        return str(round(float(number) * scale))
    return re.sub("[, _]", "", text) if re.fullmatch(r"\d{1,3}(?:[, _]\d{3})+", text) else text


def format_bytes(size: float | None) -> str:
    if size is None:
        return "unknown"
    for unit, name in ((GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB")):
        if abs(size) >= unit:
            return f"{size / unit:,.2f}".removesuffix(".00") + f" {name}"
    return f"{size:,.0f} B"


def format_coarse(size: float) -> str:
    """For a headline, or a label in a bar."""
    if size < GIB:
        return f"{size / MIB:.0f} MiB"
    return f"{size / GIB:,.{0 if size >= 10 * GIB else 1}f}".removesuffix(".0") + " GiB"


def format_rough(size: float) -> str:
    """An estimate, without digits that it does not have."""
    gib = size / GIB
    if abs(gib) >= 1:
        return f"about {gib:,.1f} GiB"
    return f"about {gib:.2f} GiB" if abs(gib) >= 0.01 else "under 0.01 GiB"


def format_estimate(count: float) -> str:
    """An estimated count, with two significant digits: 423.7 is 420. It rounds down, so that it promises no more."""
    if count < 10:
        return f"{int(count * 10) / 10:g}"
    step = 10 ** (len(str(int(count))) - 2)
    return f"{int(count) // step * step:,}"


def format_share(share: float) -> str:
    return f"{share:.2%}" if 0 < share < 0.01 else f"{share:.0%}"


def format_seconds(seconds: float) -> str:
    """Two figures are enough for a latency or an age."""
    if seconds < 0.9995:
        return f"{seconds * 1000:.{1 if 0 < seconds < 0.01 else 0}f} ms"
    for limit, unit, name in ((120, 1, "s"), (7200, 60, "min"), (172_800, 3600, "h")):
        if seconds < limit:
            return f"{seconds / unit:.{1 if seconds < 10 * unit else 0}f}".removesuffix(".0") + f" {name}"
    return f"{seconds / 86_400:,.0f} days"


def format_clock(moment: float) -> str:
    return time.strftime("%H:%M:%S UTC", time.gmtime(moment))


def format_rate(rate: float) -> str:
    if rate >= 100 or rate == 0:
        return f"{rate:,.0f}"
    return f"{rate:.1f}" if rate >= 1 else f"{rate:.2f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def upper_first(clause: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return clause[:1].upper() + clause[1:]


def listed(items: list[str], word: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def round_up(value: int, step: int) -> int:
    return ceil_div(value, step) * step


def divisors(number: int) -> list[int]:
    return [size for size in range(1, number + 1) if number % size == 0]
