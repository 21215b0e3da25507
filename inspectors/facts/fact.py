"""A fact, where it came from, and which of several wins."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from inspectors.facts.keys import Key
from inspectors.facts.safe_text import safe, shorten
from inspectors.facts.units import parse_size
from inspectors.facts.values import Unit, Value
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey

MAX_QUOTE_LENGTH = 420


@dataclass(frozen=True)
class Evidence:
    """A quoted line. It is safe to show."""

    source: str
    line: int | None
    text: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", safe(self.source))
        object.__setattr__(self, "text", shorten(self.text.strip(), MAX_QUOTE_LENGTH))

    @property
    def place(self) -> str:
        return f"{self.source}:{self.line}" if self.line else self.source

    def is_above(self, other: "Evidence") -> bool:
        """Whether it is an earlier line of the same source."""
        return self.source == other.source and (self.line or 0) < (other.line or 0)


class Standing(StrEnum):
    """How a fact is known. This order is the precedence between sources, strongest first."""

    CHOSEN = "chosen"  # a what-if control, or a setting on Servescope's own command line
    OBSERVED = "observed"  # printed by the runtime, or read from the live server
    CONFIGURED = "configured"  # config.pbtxt, a launch command, a request
    BUILT = "built"  # an engine's config.json, or what the builder logged
    REQUESTED = "requested"  # a build command; the builder may have overruled it
    DECLARED = "declared"  # the model's or the checkpoint's own config
    DERIVED = "derived"  # follows from other facts
    ASSUMED = "assumed"  # taken from a name
    DEFAULT = "default"  # the runtime's default for its version

    @property
    def stated(self) -> bool:
        """Whether an input says so outright."""
        return self not in (Standing.DERIVED, Standing.ASSUMED, Standing.DEFAULT)


_RANK = {standing: rank for rank, standing in enumerate(Standing)}
_PLACE: dict[AnyKey, int] = {key: place for place, key in enumerate(Key)}


@dataclass(frozen=True)
class Fact:
    """One value, and how it is known."""

    key: AnyKey
    value: Value
    """None: the input sets it, to something that cannot be known here. No default applies then."""
    standing: Standing
    evidence: Evidence
    name: str | None = None
    """The setting as the input spells it."""
    slack: int = 0
    """For a rounded size, how many bytes it may be off either way."""
    formula: str = ""
    """For a derived figure, how it was worked out."""

    @classmethod
    def read(cls, key: AnyKey, raw: object, standing: Standing, evidence: Evidence, name: str | None = None) -> "Fact":
        """A fact from unchecked input. Raises InputError when `raw` is no value for `key`."""
        slack = parse_size(raw).slack if key.unit is Unit.BYTES and isinstance(raw, str) else 0
        return cls(key, None if raw is None else key.coerce(raw), standing, evidence, name, slack)

    def __str__(self) -> str:
        return self.key.format(self.value)


class Facts:
    """Everything known about one thing. Disagreeing facts are all kept; among equals the later one wins."""

    def __init__(self, *groups: Iterable[Fact]) -> None:
        self._by_key: dict[AnyKey, tuple[Fact, ...]] = {}
        self._in_effect: dict[AnyKey, Fact] = {}
        for group in groups:
            if isinstance(group, Facts) and not self._by_key:
                self._by_key, self._in_effect = dict(group._by_key), dict(group._in_effect)
                continue
            for fact in group:
                self._by_key[fact.key] = (*self._by_key.get(fact.key, ()), fact)
                if _RANK[fact.standing] <= _RANK[self._in_effect.get(fact.key, fact).standing]:
                    self._in_effect[fact.key] = fact

    def __iter__(self) -> Iterator[Fact]:
        keys = sorted(self._by_key, key=lambda key: _PLACE.get(key, len(_PLACE)))
        return (fact for key in keys for fact in self._by_key[key])

    def __contains__(self, key: AnyKey) -> bool:
        return key in self._by_key

    def all(self, key: AnyKey) -> list[Fact]:
        """Strongest first."""
        latest_first = self._by_key.get(key, ())[::-1]
        return sorted(latest_first, key=lambda fact: _RANK[fact.standing])

    def get(self, key: AnyKey, *standings: Standing) -> Fact | None:
        """The fact in effect, or the strongest of the given standings."""
        if not standings:
            return self._in_effect.get(key)
        return next((fact for fact in self.all(key) if fact.standing in standings), None)

    def in_effect(self, *keys: AnyKey) -> tuple[Fact, ...]:
        """The fact in effect for each of the keys that has one."""
        return tuple(fact for key in keys if (fact := self.get(key)))

    def stated(self, key: AnyKey) -> Fact | None:
        """The fact in effect, unless it is only derived, assumed or a default."""
        fact = self.get(key)
        return fact if fact and fact.standing.stated and fact.value is not None else None

    def without(self, *keys: AnyKey) -> "Facts":
        return Facts(fact for fact in self if fact.key not in keys)

    def unknown(self, *keys: AnyKey) -> list[AnyKey]:
        """Those of the keys that an input sets, to something that cannot be known here."""
        return [key for key in keys if key in self and self.value(key) is None]

    def value(self, key: AnyKey) -> Value:
        fact = self._in_effect.get(key)
        return fact.value if fact else None

    def count(self, key: AnyKey) -> int | None:
        return value if isinstance(value := self.value(key), int) else None

    def number(self, key: AnyKey) -> float | None:
        return value if isinstance(value := self.value(key), float) else None

    def flag(self, key: AnyKey) -> bool | None:
        return value if isinstance(value := self.value(key), bool) else None

    def text(self, key: AnyKey) -> str | None:
        return value if isinstance(value := self.value(key), str) else None

    def counts(self, key: AnyKey) -> tuple[int, ...]:
        return value if isinstance(value := self.value(key), tuple) else ()

    @property
    def version_fact(self) -> Fact | None:
        """The runtime's version. An engine runs only on the release that built it, so that beats a mere hint."""
        return self.stated(Key.RUNTIME_VERSION) or self.get(Key.ENGINE_VERSION) or self.get(Key.RUNTIME_VERSION)

    @property
    def version(self) -> str | None:
        return str(fact.value) if (fact := self.version_fact) and fact.value else None

    @property
    def releases(self) -> Span:
        """Every release that the runtime could be."""
        return Span.of(self.version) if self.version else Span(before=self.text(Key.RUNTIME_BEFORE))
