"""Shows progress on standard error, when that is a terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from inspectors.facts.safe_text import safe
from inspectors.facts.units import format_bytes
from inspectors.sources.progress import watching

_CELLS = 24
_ERASE = "\r\x1b[K"


@contextmanager
def progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    drawn = False

    def draw(name: str, done: int, size: int | None) -> None:
        nonlocal drawn
        bar = f"[{'#' * (_CELLS * done // size):<{_CELLS}}] {done / size:4.0%} " if size else ""
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        print(_ERASE + f"{bar}{format_bytes(done)} of {safe(name)}"[: columns - 1], end="", file=sys.stderr, flush=True)
        drawn = True

    try:
        with watching(draw):
            yield
    finally:
        if drawn:
            print(_ERASE, end="", file=sys.stderr, flush=True)


def announce_watch(seconds: float) -> None:
    if seconds and sys.stderr.isatty():
        print(f"Watching for {seconds:g} s. Ctrl-C judges what has been seen so far.", file=sys.stderr)
