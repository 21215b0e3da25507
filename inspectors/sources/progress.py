"""Tells whoever is watching how far the reading of a large file has got."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import IO, cast

from inspectors.facts.units import MIB

LARGE = 32 * MIB

Watcher = Callable[[str, int, int | None], None]
"""Gets the source's name, the bytes read, and its size unless it is a pipe."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


class _Watched(io.RawIOBase):
    def __init__(self, name: str, stream: IO[bytes], size: int | None, watcher: Watcher) -> None:
        self._name, self._stream, self._size, self._watcher = name, stream, size, watcher
        self._done = self._told = 0

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size)
        self._done += len(data)
        if self._done - self._told >= 8 * MIB and (self._size or self._done >= LARGE):
            self._told = self._done
            self._watcher(self._name, min(self._done, self._size or self._done), self._size)
        return data

    def seekable(self) -> bool:
        return self._stream.seekable()

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)


def watched(name: str, stream: IO[bytes]) -> IO[bytes]:
    if not (watcher := _watcher.get()):
        return stream
    size = os.fstat(stream.fileno()).st_size or None
    return stream if size and size < LARGE else cast("IO[bytes]", _Watched(name, stream, size, watcher))
