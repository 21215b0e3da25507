"""Prints styled lines and tables. Users' text is printed as text, never as markup.

A library for this would take longer to import than `servescope kv` takes to run.
"""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence

Part = str | tuple[str, str]
"""A text, or a text and its space-separated styles."""
_Piece = tuple[str, str]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "cyan": 36}
_NARROWEST_COLUMN = 12


def _columns() -> int | None:
    """None for a pipe, which gets whole lines so that they can be searched."""
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or 80
    except (OSError, ValueError):
        return None


def _paint(text: str, style: str) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if not (style and text and coloured):
        return text
    return f"\x1b[{';'.join(str(_CODES[name]) for name in style.split())}m{text}\x1b[0m"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import east_asian_width

    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def defuse(text: str) -> str:
    """GitHub's runner obeys a line that starts with `::`, however it is indented, and `##[` anywhere."""
    if "::" in text:
        text = re.sub(r"((?:^|[\r\n])[^\S\r\n]*)::", r"\1\\::", text)
    return text.replace("##[", "##\\[")


def _wrap(parts: Sequence[_Piece], room: int | None) -> list[list[_Piece]]:
    """Breaks at spaces. A word that is longer than a line stays whole, so that it can be copied."""
    if room is None:
        return [list(parts)]
    words: list[list[_Piece]] = [[]]
    for text, style in parts:
        first, *rest = text.split(" ")
        words[-1].append((first, style))
        words += [[(word, style)] for word in rest]
    lines: list[list[_Piece]] = []
    used = 0
    for word in words:
        size = sum(_width(text) for text, _ in word)
        if lines and (not used or used + 1 + size <= room):
            lines[-1] += [(" ", ""), *word]
            used += 1 + size
        elif size or not lines:
            lines.append(word)
            used = size
    return lines


def say(*parts: Part, indent: int = 0, wrap: bool = True) -> None:
    columns = _columns() if wrap else None
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    for line in _wrap(styled, columns and columns - indent):
        print(defuse(" " * indent + "".join(_paint(*piece) for piece in line)))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In a narrow terminal, the widest column wraps. Where that is not enough, each row becomes a paragraph."""
    body = [["unknown" if cell is None else str(cell) for cell in row] for row in rows]
    cells = [list(headings)] * any(headings) + body
    if (widths := _column_widths(cells, _columns())) is None:
        for first, *rest in body:
            say(f"{headings[0]} {first}".strip(), indent=2)
            labelled = (
                f"{name}: {cell}" if name else cell for name, cell in zip(headings[1:], rest, strict=True) if cell
            )
            say(("; " if any(headings) else " ").join(labelled), indent=4)
        return
    for number, row in enumerate(cells):
        wrapped = [
            ["".join(piece for piece, _ in line) for line in _wrap([(cell, "")], width)]
            for cell, width in zip(row, widths, strict=True)
        ]
        for line in range(max(map(len, wrapped))):
            texts = (cell[line] if line < len(cell) else "" for cell in wrapped)
            text = "".join(f"  {text}{' ' * (width - _width(text))}" for text, width in zip(texts, widths, strict=True))
            say((text.rstrip(), "dim" if not number and any(headings) else ""), wrap=False)


def _column_widths(cells: Sequence[Sequence[str]], room: int | None) -> list[int] | None:
    """None when the columns do not fit side by side."""
    columns = list(zip(*cells, strict=True))
    widths = [max(map(_width, column)) for column in columns]
    if room is None:
        return widths
    least = [max([_NARROWEST_COLUMN, *map(_width, " ".join(column).split())]) for column in columns]
    while sum(widths) + 2 * len(widths) > room:
        if not (wide := [index for index, width in enumerate(widths) if width > least[index]]):
            return None
        widths[max(wide, key=widths.__getitem__)] -= 1
    return widths


def print_json(value: object) -> None:
    """GitHub's runner obeys `##[` anywhere in a line. The escape reads back as the same text."""
    print(json.dumps(value, indent=2).replace("##[", "##\\u005b"))
