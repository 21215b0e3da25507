"""Reads patched files again, and gives each old reading of them its successor."""

import codecs
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import cache

from inspectors.deployments.container_variables import with_variables
from inspectors.facts.fact import Evidence
from inspectors.facts.keys import Key
from inspectors.facts.units import MIB
from inspectors.formats.containers.variables import Variables
from inspectors.formats.prose import CONFIG_NAMES
from inspectors.formats.syntax import is_well_formed
from inspectors.patches.editing import LineChange, changed_lines, split_lines
from inspectors.readers.containers.launches import Unfilled
from inspectors.runtimes.reading import Kind, Reading
from inspectors.sources.inputs import Inputs
from inspectors.sources.streams import read_bytes

MAX_READ_WHOLE = MIB // 16
MARGIN_LINES = 100
"""Of a larger text that is no config, only the lines this near to a quoted one are read again."""


class Unreadable(Exception):
    """A patched file is malformed, or has lost or gained a launch, a config or a request."""


def quotes_in(value: object) -> Iterator[Evidence]:
    """Every quote in a fact, a setting or a record, at any depth."""
    if isinstance(value, Evidence):
        yield value
    elif isinstance(value, Reading):
        yield from quotes_in([value.facts, value.settings, value.symptoms, value.records, value.model])
    elif isinstance(value, Mapping):
        yield from quotes_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from quotes_in(item)
    elif is_dataclass(value):
        yield from quotes_in([getattr(value, field.name) for field in fields(value)])


def is_written(reading: Reading) -> bool:
    """Whether it is of a launch, a config or a request, which a patch may change and must not lose."""
    return reading.kind not in (Kind.LOG, Kind.SERVER) and not is_remark(reading)


def is_remark(reading: Reading) -> bool:
    """Whether it only names something, or complains of the text. A patch may well make one come or go."""
    if reading.kind in (Kind.LOG, Kind.SERVER):
        return False
    return reading.kind is Kind.MENTION or not (reading.facts or reading.settings or reading.records or reading.model)


def _holds(readings: Iterable[Reading], kind: type) -> bool:
    return any(isinstance(record, kind) for reading in readings for record in reading.records)


def _by_source(readings: Iterable[Reading]) -> dict[str, list[Reading]]:
    found: dict[str, list[Reading]] = {}
    for reading in readings:
        found.setdefault(reading.source, []).append(reading)
    return found


class Files:
    def __init__(self, inputs: Inputs, filled: Sequence[Reading]) -> None:
        """`filled` is what `with_variables` made of the inputs' readings."""
        self._originals = inputs.originals
        self._read, self._filled = _by_source(inputs.readings), _by_source(filled)
        self._with_variables = [source for source, own in self._read.items() if _holds(own, Variables)]
        self.lines, self.without_log = cache(self._lines), cache(self._without_log)
        self._was_well_formed = cache(lambda source: is_well_formed(source, "".join(self.lines(source))))

    def _lines(self, source: str) -> list[str]:
        """Empty for a source that cannot be patched. Two different texts may have been given one name."""
        original = self._originals.get(source, b"")
        texts = {reading.excerpt.head for reading in self._read.get(source, ()) if reading.excerpt}
        try:
            return split_lines(original.decode()) if texts == {original.removeprefix(codecs.BOM_UTF8)} else []
        except UnicodeDecodeError:
            return []

    def reach(self, sources: Iterable[str]) -> set[str]:
        """With the files whose containers may take variables from these."""
        reached = set(sources)
        if not reached.isdisjoint(self._with_variables):
            reached |= {source for source, own in self._read.items() if _holds(own, Unfilled)}
        return reached

    def reread(self, changes: Mapping[str, Sequence[LineChange]]) -> tuple[dict[Reading, Reading], list[Reading]]:
        """The successors of the written readings, and the new remarks. Raises Unreadable."""
        reached = self.reach(changes)
        readings = []
        for source in dict.fromkeys([*sorted(reached), *self._with_variables]):
            readings += self._read_patched(source, changes[source]) if source in changes else self._read[source]
        filled = _by_source(with_variables(readings))
        successors, remarks = {}, list[Reading]()
        for source in sorted(reached):
            old = list(filter(is_written, self._filled.get(source, ())))
            new = list(filter(is_written, filled.get(source, ())))
            if [(each.kind, each.runtimes) for each in old] != [(each.kind, each.runtimes) for each in new]:
                raise Unreadable
            for before, after in zip(old, new, strict=True):
                lost_model = before.has(Key.MODEL_PATH) and not after.has(Key.MODEL_PATH)
                if lost_model or len(after.problems) > len(before.problems):
                    raise Unreadable
                # The weights beside a config were measured, and are not in its text.
                measured = [fact for fact in before.facts if fact.evidence.line is None and fact not in after.facts]
                successors[before] = replace(after, facts=[*after.facts, *measured])
            remarks += filter(is_remark, filled.get(source, ()))
        return successors, remarks

    def _read_patched(self, source: str, changes: Sequence[LineChange]) -> list[Reading]:
        text = "".join(changed_lines(self.without_log(source), changes))
        if not is_well_formed(source, text) and self._was_well_formed(source):
            raise Unreadable
        # A file that was named and also lay in a named folder was read twice.
        excerpts = dict.fromkeys(reading.excerpt for reading in self._read[source] if reading.excerpt)
        return [reading for each in excerpts for reading in read_bytes(source, text.encode(), each.named).readings]

    def _without_log(self, source: str) -> list[str]:
        """A line that is left out is an empty string, so that the others keep their positions."""
        lines = self.lines(source)
        if len(self._originals[source]) <= MAX_READ_WHOLE or source.endswith(CONFIG_NAMES):
            return lines
        read = [reading for reading in self._read[source] if reading.kind is not Kind.LOG]
        kept = [""] * len(lines)
        for number in {0, *(quote.line for quote in quotes_in(read) if quote.line)}:
            near = slice(max(number - MARGIN_LINES, 0), number + MARGIN_LINES)
            kept[near] = lines[near]
        return kept
