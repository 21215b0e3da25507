"""Prints styled lines and tables. Users' text is printed as text, never as markup."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from inspectors.cli.output import defuse

Part = str | tuple[str, str]
"""A text, or a text and its style."""

PIPE_WIDTH = 1_000_000
"""A pipe gets whole lines, so that they can be searched."""
MIN_COLUMN_WIDTH = 12
COLUMN_GAP = 2


def _console() -> Console:
    is_terminal = sys.stdout.isatty()
    return Console(
        width=shutil.get_terminal_size().columns if is_terminal else PIPE_WIDTH,
        force_terminal=is_terminal,
        # With NO_COLOR, rich would still write bold and dim text.
        color_system=None if os.environ.get("NO_COLOR") else "auto",
    )


def _rendered(console: Console, renderable: RenderableType) -> str:
    with console.capture() as capture:
        console.print(renderable, crop=False)
    return capture.get()


def say(*parts: Part, indent: int = 0) -> None:
    """Breaks lines at spaces. A word that is longer than a line stays whole, so that it can be copied."""
    console = _console()
    for line in Text.assemble(*parts, overflow="ignore").wrap(console, max(console.width - indent, 1)):
        line.rstrip()
        print(defuse(" " * indent + _rendered(console, Segments(line.render(console)))))


def verbatim(line: str, style: str) -> None:
    """Prints a line that is meant to be copied. It is not wrapped, and keeps its tabs and its trailing spaces."""
    print(defuse(_rendered(_console(), Segments([Segment(line, Style.parse(style))]))))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In a narrow terminal, the widest columns wrap. Where that is not enough, each row becomes a paragraph."""
    console = _console()
    body = [["unknown" if cell is None else str(cell) for cell in row] for row in rows]
    columns = list(zip(headings, *body, strict=True))
    if sum(_min_width(column) + COLUMN_GAP for column in columns) > console.width:
        _paragraphs(headings, body)
        return
    grid = Table(box=None, padding=(0, 0, 0, COLUMN_GAP), show_header=any(headings), header_style="dim")
    for heading, *cells in columns:
        has_spaces = any(" " in cell for cell in (heading, *cells))
        grid.add_column(Text(heading), no_wrap=not has_spaces, overflow="fold")
    for row in body:
        grid.add_row(*map(Text, row))
    for line in _rendered(console, grid).splitlines():
        print(defuse(line.rstrip()))


def _min_width(column: Sequence[str]) -> int:
    longest_word = max(map(cell_len, " ".join(column).split()), default=0)
    widest_cell = max(map(cell_len, column))
    return max(longest_word, min(widest_cell, MIN_COLUMN_WIDTH))


def _paragraphs(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    separator = "; " if any(headings) else " "
    for first, *rest in rows:
        say(f"{headings[0]} {first}".strip(), indent=2)
        labelled = (f"{name}: {cell}" if name else cell for name, cell in zip(headings[1:], rest, strict=True) if cell)
        say(separator.join(labelled), indent=4)
