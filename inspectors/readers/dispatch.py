"""Hands a command, a JSON document or a text to whichever runtime can read it."""

from collections.abc import Callable, Iterator
from functools import cache

from inspectors.formats.json_text import JsonDocument
from inspectors.formats.shell import Command
from inspectors.formats.text import Text
from inspectors.runtimes import all_runtimes
from inspectors.runtimes.reading import Reading
from inspectors.runtimes.runtime import Runtime
from inspectors.runtimes.topic import Topic, topics_of


@cache
def _readers() -> list[Topic | Runtime]:
    return [*(topic for name in all_runtimes() for topic in topics_of(name).values()), *all_runtimes().values()]


@cache
def programs() -> dict[str, Callable[[Command], Reading | None]]:
    return {program: read for reader in _readers() for program, read in reader.commands.items()}


def read_command(command: Command) -> Reading | None:
    if reading := programs()[command.program](command):
        reading.keep_command(command)
    return reading


def read_document(document: JsonDocument) -> Reading | None:
    if reading := next(filter(None, (each.read_json(document) for each in _readers() if each.read_json)), None):
        reading.keep_document(document)
    return reading


def read_text(text: Text) -> Iterator[Reading]:
    for reader in _readers():
        if reader.read_text:
            yield from reader.read_text(text)
