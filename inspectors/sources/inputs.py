"""What was read from some sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from inspectors.facts.live.readings import Machine, Server
from inspectors.facts.live.window import Window
from inspectors.facts.report import Source, Status
from inspectors.facts.safe_text import safe
from inspectors.facts.snapshot import Snapshot
from inspectors.readers.repositories import read_layout
from inspectors.runtimes.reading import Reading

NOTHING_RECOGNISED = "it holds no config, command, log line or request that Servescope knows"


@dataclass
class Inputs:
    """All that was read from some sources. Nothing in it changes afterwards, so it can be kept and shared."""

    sources: list[Source] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    originals: dict[str, bytes] = field(default_factory=dict)
    """The files that a patch may be made for."""
    snapshots: "list[Opened]" = field(default_factory=list)
    """Each is judged by itself: it is of another time, and perhaps another machine."""
    paths: dict[str, Path] = field(default_factory=dict)
    """The path of each original that is a file on this machine."""

    def __add__(self, other: "Inputs") -> "Inputs":
        return Inputs().__iadd__(self).__iadd__(other)

    def __iadd__(self, other: "Inputs") -> "Inputs":
        self.sources += other.sources
        self.readings += other.readings
        self.originals |= other.originals
        self.snapshots += other.snapshots
        self.paths |= other.paths
        return self


class Gathered(NamedTuple):
    """All that a Report is built from."""

    inputs: Inputs
    servers: Sequence[Window[Server]] = ()
    machine: Window[Machine] | None = None


class Opened(NamedTuple):
    """A snapshot, with what was read from it."""

    name: str
    snapshot: Snapshot
    gathered: Gathered


def failed(name: str, message: str, kind: str = "file") -> Inputs:
    return Inputs([Source(name, kind, Status.FAILED, message)])


def skipped(name: str, message: str) -> Inputs:
    return Inputs([Source(name, "file", Status.SKIPPED, message)])


def layout_of(entries: Mapping[str, int | None]) -> Inputs:
    """What the names in a folder show. A folder's size is None."""
    return Inputs(readings=read_layout({safe(name): size for name, size in entries.items()}))
