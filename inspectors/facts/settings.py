"""Settings as the user wrote them, before any runtime has given them a meaning."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.safe_text import shorten
from inspectors.facts.values import Unit, Value, coerce


def setting_name(flag: str) -> str:
    """`max_model_len` for `--max-model-len`."""
    return flag.lstrip("-").replace("-", "_")


class Origin(Enum):
    LAUNCH = auto()  # a server's flag, an entry of its YAML, or an argument of LLM(...)
    LOGGED = auto()  # the same, as the server printed it; defaults may be among them
    ENVIRONMENT = auto()
    PARAMETER = auto()  # a `parameters` entry of a config.pbtxt
    BUILD = auto()  # a flag of a conversion or an engine build
    ENGINE = auto()  # an engine's or a converted checkpoint's config.json
    MODEL = auto()  # the model's config.json
    GENERATION = auto()
    REQUEST = auto()

    @property
    def standing(self) -> Standing:
        return _STANDINGS.get(self, Standing.CONFIGURED)


_STANDINGS = {
    Origin.LOGGED: Standing.OBSERVED,
    Origin.BUILD: Standing.REQUESTED,
    Origin.ENGINE: Standing.BUILT,
    Origin.MODEL: Standing.DECLARED,
    Origin.GENERATION: Standing.DECLARED,
}


class Setting(NamedTuple):
    origin: Origin
    name: str
    """With underscores for dashes. A nested one has dots: `kv_cache_config.dtype`, `messages.0.role`."""
    spelling: str
    value: object
    """Text from a command or a config.pbtxt, True for a flag with no value, and any JSON value but an object."""
    evidence: Evidence
    model: str | None = None
    """For a parameter: the repository model that has it."""

    @property
    def unresolved(self) -> bool:
        """The value is a variable or a placeholder."""
        return isinstance(self.value, str) and ("$" in self.value or "{{" in self.value)

    @property
    def text(self) -> str:
        """Safe to show."""
        return shorten(self.value if isinstance(self.value, str) else json.dumps(self.value, default=str), 300)

    @property
    def whole(self) -> int | None:
        with suppress(ValueError):
            return int(self.text)
        return None

    @property
    def number(self) -> float | None:
        return value if isinstance(value := self._as(Unit.NUMBER), float) else None

    @property
    def flag(self) -> bool | None:
        return value if isinstance(value := self._as(Unit.FLAG), bool) else None

    def _as(self, unit: Unit) -> Value:
        with suppress(InputError):
            return coerce(unit, self.value)
        return None


class Quoted(NamedTuple):
    """A value that is neither a fact nor a setting, and the line that it comes from."""

    text: str
    evidence: Evidence


class Settings:
    """In the order read. Of two with one name, the later counts."""

    def __init__(self, *groups: Iterable[Setting]) -> None:
        self._all = [setting for group in groups for setting in group]
        self._by_last_word: dict[str, list[int]] = {}
        for index, setting in enumerate(self._all):
            self._by_last_word.setdefault(setting.name.rpartition(".")[2], []).append(index)

    def __iter__(self) -> Iterator[Setting]:
        return iter(self._all)

    def of(self, *origins: Origin) -> list[Setting]:
        return [setting for setting in self._all if setting.origin in origins]

    def all(self, names: str, *origins: Origin) -> list[Setting]:
        """`names` are separated by spaces. `*.name` is that name at any depth."""
        found = set()
        for name in names.split():
            for index in self._by_last_word.get(name.rpartition(".")[2], ()):
                own = self._all[index]
                matches = own.name == name or (name.startswith("*.") and f".{own.name}".endswith(name[1:]))
                if matches and own.origin in origins:
                    found.add(index)
        return [self._all[index] for index in sorted(found)]

    def get(self, names: str, *origins: Origin) -> Setting | None:
        return found[-1] if (found := self.all(names, *origins)) else None
