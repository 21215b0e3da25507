"""What one runtime knows about one topic. Each file in a runtime's `topics` folder exposes one `TOPIC`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from inspectors.facts.fact import Fact, Facts
    from inspectors.facts.settings import Origin, Settings
    from inspectors.facts.vocabulary import AnyKey
    from inspectors.formats.json_text import JsonDocument
    from inspectors.formats.shell import Command
    from inspectors.formats.text import Text
    from inspectors.runtimes.reading import Reading
    from inspectors.runtimes.signature import Signature


class Topic(NamedTuple):
    signatures: tuple[Signature, ...] = ()
    settings: Mapping[Origin, Mapping[AnyKey, str]] = {}
    """The space-separated names under which a setting becomes a fact. Those of LAUNCH hold for LOGGED too."""
    spellings: Mapping[AnyKey, str] = {}
    """How a fix names a setting that the user has not written yet."""
    derive: Callable[[Facts, Settings], Iterable[Fact]] | None = None
    """Defaults by version, and what else follows from the facts."""
    commands: Mapping[str, Callable[[Command], Reading | None]] = {}
    read_json: Callable[[JsonDocument], Reading | None] | None = None
    """Asked before the runtimes' own readers, so it must claim only what is surely its own."""
    read_text: Callable[[Text], Iterable[Reading]] | None = None
