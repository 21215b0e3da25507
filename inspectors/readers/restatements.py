"""A report often says in a sentence what its command or its JSON says already. Only the latter is what ran."""

from inspectors.formats.prose import is_sentence
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Reading


def without_restatements(text: Text, readings: list[Reading]) -> list[Reading]:
    """A sentence stays if it is the only place that gives one of its settings."""
    in_prose = {reading for reading in readings if _is_in_a_sentence(text, reading)}
    if not in_prose:
        return readings
    stated = {name for reading in readings if reading not in in_prose for name in _names(reading)}
    return [reading for reading in readings if reading not in in_prose or not _names(reading) <= stated]


def _is_in_a_sentence(text: Text, reading: Reading) -> bool:
    lines = {setting.evidence.line for setting in reading.settings}
    return bool(lines) and all(line and is_sentence(text.name, text.lines[line - 1]) for line in lines)


def _names(reading: Reading) -> set[tuple[object, str]]:
    """A sentence names a nested key without its parents."""
    return {(setting.origin, setting.name.rpartition(".")[2]) for setting in reading.settings}
