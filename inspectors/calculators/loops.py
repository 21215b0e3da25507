"""Finds generated text that has fallen into a loop."""

import re
from dataclasses import dataclass

TAIL = 3000  # a loop runs until the token limit, so it is at the end
MIN_LOOP_LENGTH = 60
MIN_SHARE = 0.4

_REPEAT = re.compile(r"(.{2,400}?)\1{3,}", re.DOTALL)


@dataclass(frozen=True)
class Loop:
    unit: str
    times: int


def find_loop(text: str) -> Loop | None:
    """A passage with words in it, repeated four times or more in a row, that makes up much of the text."""
    tail = text[-TAIL:]
    for found in _REPEAT.finditer(tail):
        letters = {character for character in found[1] if character.isalpha()}
        if len(letters) >= 2 and len(found[0]) >= max(MIN_LOOP_LENGTH, MIN_SHARE * len(tail)):
            return Loop(found[1], len(found[0]) // len(found[1]))
    return None
