"""What names a fact, and what a log line can show."""

from enum import StrEnum
from typing import Protocol, Self

from inspectors.facts.values import Unit, Value, coerce, show

KEYS: "dict[str, AnyKey]" = {}
"""Every key that is loaded, by its value."""


class AnyKey(StrEnum):
    """Names a fact. Its value is unique over all topics, and is what the JSON prints."""

    label: str
    unit: Unit

    def __new__(cls, value: str, label: str = "", unit: Unit = Unit.TEXT) -> Self:
        key = KEYS[value] = str.__new__(cls, value)
        key._value_, key.label, key.unit = value, label, unit
        return key

    def coerce(self, raw: object) -> Value:
        """`raw` as this key's kind of value. Raises InputError when it cannot be one."""
        return coerce(self.unit, raw)

    def format(self, value: Value) -> str:  # type: ignore[override]
        counts_blocks = self in ("pool_blocks", "forced_blocks") and value is not None
        return show(self.unit, value) + (" blocks" if counts_blocks else "")


class AnySign(Protocol):
    """What a log line shows, or a file predicts. Left unexplained, a failure is reported as an unrecognised error."""

    @property
    def fails(self) -> bool: ...
