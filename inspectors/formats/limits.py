"""How a reader says that a limit made it leave something out, so that its source is reported as read in part.

Limits lie deep in parsers that know nothing of sources, so the cuts are collected by whoever began the reading.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Cut:
    message: str
    of_traffic: bool = False
    """It left out requests, replies or listings. A log holds any number of those, so there a sample is enough."""


_cuts: ContextVar[list[Cut] | None] = ContextVar("cuts", default=None)


@contextmanager
def recording_cuts() -> Iterator[list[Cut]]:
    cuts: list[Cut] = []
    token = _cuts.set(cuts)
    try:
        yield cuts
    finally:
        _cuts.reset(token)


def note_cut(cut: Cut) -> None:
    if (cuts := _cuts.get()) is not None and cut not in cuts:
        cuts.append(cut)


def over_limit(limit: int, what: str, of_traffic: bool = False) -> Cut:
    return Cut(f"it has more than {limit:,} {what}, which is the limit", of_traffic)


def capped(
    items: Iterable[T], limit: int, what: str, *, key: Callable[[T], Hashable] | None = None, of_traffic: bool = False
) -> Iterator[T]:
    """The first `limit` items. A cut is noted only if there really is another.

    With `key`, only distinct items count, and past the limit a repeat is dropped, since it tells nothing new.
    """
    seen: set[Hashable] = set()
    for index, item in enumerate(items):
        identity = key(item) if key else index
        if identity not in seen and len(seen) == limit:
            note_cut(over_limit(limit, what, of_traffic))
            return
        if index < limit or identity not in seen:
            yield item
        seen.add(identity)
