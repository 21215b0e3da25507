"""The logits that an engine keeps for every token of a prompt."""

from typing import NamedTuple

from inspectors.diagnosis.rule import Subject
from inspectors.facts.fact import Fact
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import format_bytes


class KeptLogits(NamedTuple):
    setting: Fact
    length: int
    each: int
    """The bytes for one prompt of that length, or 0 when they are unknown."""

    @property
    def sentence(self) -> str:
        size = f": {format_bytes(self.each)} for a prompt of {self.length:,} tokens" if self.each else ""
        return f"The engine keeps the logits of every prompt token until its request ends{size}."


def kept_logits(subject: Subject) -> KeptLogits | None:
    facts = subject.facts
    if not (setting := facts.get(MemoryKey.KEEPS_LOGITS)) or not setting.value:
        return None
    length = facts.count(Key.INPUT_LIMIT) or facts.count(Key.MAX_INPUT_LEN) or facts.count(Key.MAX_SEQ_LEN) or 0
    return KeptLogits(setting, length, length * (facts.count(Key.VOCAB) or 0) * 4)
