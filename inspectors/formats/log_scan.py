"""Finds the few lines of a log that matter, in one pass and in constant memory."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from inspectors.facts.units import MIB
from inspectors.formats.text import decode

LONGEST_LINE = MIB


class Hit(NamedTuple):
    line: int
    text: str
    anchors: set[int]
    """Indexes of the anchors that the line holds."""


class Scanner:
    """Searches bytes for all anchors at once, and decodes only the lines that hold one."""

    def __init__(self, anchors: Sequence[str]) -> None:
        self._automaton = BytesAhoCorasick([anchor.encode() for anchor in anchors], implementation=Implementation.DFA)

    def scan(self, chunks: Iterable[bytes]) -> Iterator[Hit]:
        line = 1
        for block in map(_plain_spaces, _whole_lines(chunks)):
            counted, end = 0, -1
            hit: Hit | None = None
            for anchor, start, _ in self._automaton.find_matches_as_indexes(block, overlapping=True):
                if hit is None or start > end:
                    if hit:
                        yield hit
                    begin, end = block.rfind(b"\n", 0, start) + 1, block.index(b"\n", start)
                    line, counted = line + block.count(b"\n", counted, begin), begin
                    hit = Hit(line, decode(block[begin : min(end, begin + LONGEST_LINE)]).rstrip(), set())
                hit.anchors.add(anchor)
            if hit:
                yield hit
            line += block.count(b"\n", counted)


def _plain_spaces(block: bytes) -> bytes:
    """Text copied from a web page has no-break spaces inside the anchors."""
    return decode(block).encode(errors="replace") if b"\xc2\xa0" in block else block


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        cut = chunk.rfind(b"\n") + 1
        if cut:
            yield rest + chunk[:cut]
            rest = chunk[cut:]
        else:
            rest = (rest + chunk)[:LONGEST_LINE]
    if rest:
        yield rest + b"\n"
