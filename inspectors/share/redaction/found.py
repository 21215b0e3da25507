"""The place of a private value in a text, and what the finders have in common."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from inspectors.facts.secret_shapes import value_of

_BLOCK = re.compile(r"(?m)^([ -]*+)([\w.-]++): *+[|>][+\d-]{0,2} *+$")
_LINE = re.compile(r"\n( *+)(.*)")


class Private(StrEnum):
    """What a placeholder stands for. A value that is found as several of these counts as the first."""

    SECRET = "secret"
    TEXT = "text"
    COMMENT = "comment"
    EMAIL = "email"
    IP = "ip"
    HOST = "host"
    NAME = "name"
    VALUE = "value"
    WORD = "word"


class Found(NamedTuple):
    start: int
    end: int
    kind: Private

    def moved(self, offset: int) -> "Found":
        return Found(self.start + offset, self.end + offset, self.kind)


class Shape:
    """The private part is the first group whose name begins with v, or else all of the match."""

    def __init__(self, kind: Private, needs: str, pattern: str) -> None:
        """`needs` is words in lower case, with `|` between them. A text that has none is spared the pattern."""
        self._kind, self._needs, self._pattern = kind, needs.split("|"), re.compile(pattern, re.MULTILINE)

    def find(self, text: str, lower: str) -> Iterator[Found]:
        if not any(word in lower for word in self._needs):
            return
        for found in self._pattern.finditer(text):
            yield Found(*value_of(found), self._kind)


def block_scalars(text: str, names: re.Pattern[str], kind: Private) -> Iterator[Found]:
    """Each line of a YAML block under one of the names. A `value` has the name on the line before it."""
    at = 0
    while block := _BLOCK.search(text, at):
        at, name = block.end(), block[2]
        if name == "value":
            name = text[max(block.start() - 100, 0) : block.start()].rpartition("name:")[2].strip("\"' \n")
        while names.fullmatch(name) and (line := _LINE.match(text, at)):
            if line[2] and len(line[1]) <= len(block[1]):
                break
            yield Found(*line.span(2), kind)
            at = line.end()
