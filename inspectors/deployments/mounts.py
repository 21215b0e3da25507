"""Finds the files at hand that a path inside a container stands for."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePosixPath

from inspectors.facts.topics.containers import Mount
from inspectors.runtimes.reading import Reading


def outside(path: str, readings: Iterable[Reading]) -> str:
    """The path on the host, through the deepest mount that holds it."""
    inner = PurePosixPath(path)
    mounts = (record for reading in readings for record in reading.records if isinstance(record, Mount))
    holding = [mount for mount in mounts if mount.outside and inner.is_relative_to(mount.inside)]
    if not (mount := max(holding, key=lambda mount: len(mount.inside), default=None)):
        return path
    return str(PurePosixPath(mount.outside or "", inner.relative_to(mount.inside)))


def shared_tail(path: str, folder: PurePosixPath) -> int:
    """How many last parts they share. The folder at hand may be a copy, so its first parts say nothing."""
    pairs = zip(reversed(PurePosixPath(path).parts), reversed(folder.parts), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1] != "/", pairs)))
