"""Gives each container the variables of the env files and ConfigMaps that were handed over with it."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from posixpath import normpath

from inspectors.facts.errors import InputError
from inspectors.formats.containers import read_containers
from inspectors.formats.containers.variables import Reference, Variables
from inspectors.formats.shell_words import Option
from inspectors.readers.containers.launches import Unfilled, read_specs
from inspectors.runtimes.reading import Reading


def with_variables(readings: list[Reading]) -> list[Reading]:
    """Variables that no container refers to are dropped."""
    at_hand = [(each.source, record) for each in readings for record in each.records if isinstance(record, Variables)]
    done: list[Reading] = []
    for reading in readings:
        if not any(isinstance(record, Variables | Unfilled) for record in reading.records):
            done.append(reading)
        for record in reading.records:
            if at_hand and isinstance(record, Unfilled):
                with suppress(InputError):
                    specs = read_containers(record.text, partial(_find, at_hand, reading.source))
                    filled = list(read_specs(record.text, specs))
                    done = [each for each in done if each not in record.readings] + filled
    return done


def _find(at_hand: list[tuple[str, Variables]], source: str, wanted: Reference) -> Mapping[str, Option] | None:
    """The one that is where it should be, or else the only one of its name."""
    folder, name = PurePosixPath(source).parent, PurePosixPath(wanted.name).name
    if wanted.namespace is None:
        files = [(normpath(place), each) for place, each in at_hand if each.reference.namespace is None]
        exact = [each for place, each in files if place == normpath(folder / wanted.name)]
        # Another project's .env says nothing about this one.
        others = [each for place, each in files if PurePosixPath(place).name == name != ".env"]
        choices = [exact, others]
    else:
        maps = [(place, each) for place, each in at_hand if _is_map(each.reference, wanted)]
        choices = [
            [each for place, each in maps if place == source],
            [each for place, each in maps if PurePosixPath(place).parent == folder],
            [each for _, each in maps],
        ]
    found = next(filter(None, choices), [])
    return found[0].values if len(found) == 1 else None


def _is_map(own: Reference, wanted: Reference) -> bool:
    is_apart = own.namespace and wanted.namespace and own.namespace != wanted.namespace
    return own.namespace is not None and own.name == wanted.name and not is_apart
