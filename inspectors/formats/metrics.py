"""Prometheus' text format. A damaged line costs that line alone, and names stay as the server spells them."""

import math
import re
from typing import NamedTuple

_SAMPLE = re.compile(r'([A-Za-z_:][\w:]*+)(?:\{((?:[^"}]|"(?:[^"\\]|\\.)*+")*+)\})?[ \t]+(\S+)(?:[ \t]+-?\d+)?\s*')
_LABEL = re.compile(r'(\w+)\s*=\s*"((?:[^"\\]|\\.)*+)"')
_ESCAPE = re.compile(r"\\(.)")


class Sample(NamedTuple):
    name: str
    labels: dict[str, str]
    value: float


def parse_metrics(page: str) -> list[Sample]:
    """The finite samples. A last line with no line feed may have lost digits, and is left out."""
    samples = []
    for line in page.split("\n")[:-1]:
        if not (found := _SAMPLE.fullmatch(line)):
            continue
        try:
            value = float(found[3])
        except ValueError:
            continue
        if math.isfinite(value):
            labels = {name: _unescape(text) for name, text in _LABEL.findall(found[2] or "")}
            samples.append(Sample(found[1], labels, value))
    return samples


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: "\n" if found[1] == "n" else found[1], text)
