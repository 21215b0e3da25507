"""Writes a file's changes as a diff that both `patch -p0` and `git apply` take without fuzz."""

import os
import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate

from inspectors.facts.safe_text import safe
from inspectors.facts.secret_shapes import secret_spans
from inspectors.patches.editing import LineChange

CONTEXT_LINES = 3


def diff_name(path: str) -> str:
    """`git apply` drops a name's first part and `patch -p0` keeps it, so a leading `./` suits both.

    A name with a space is quoted as in C. The other way to end it, a tab, would not survive a copy from a terminal.
    """
    name = f"./{path}"
    if name.isprintable() and not re.search(r'[ "\\]', name):
        return name
    return '"' + "".join(map(_escaped, name)) + '"'


def _escaped(letter: str) -> str:
    if letter in '"\\':
        return "\\" + letter
    return letter if letter.isprintable() else "".join(f"\\{byte:03o}" for byte in os.fsencode(letter))


def secret_lines(lines: Sequence[str]) -> set[int]:
    """The whole text is searched, because a secret's label may stand on a line that the patch does not show."""
    ends = list(accumulate(map(len, lines)))
    spans = secret_spans("".join(lines))
    return {
        index for start, end in spans for index in range(bisect_right(ends, start), bisect_right(ends, end - 1) + 1)
    }


def unified_diff(path: str, lines: Sequence[str], changes: Sequence[LineChange], secret: Container[int]) -> str | None:
    """None when it would have to quote a secret, or a control character."""

    def is_quotable(index: int) -> bool:
        return 0 <= index < len(lines) and index not in secret and _is_safe(lines[index])

    groups: list[list[LineChange]] = []
    for change in changes:
        if not all(map(is_quotable, range(change.start, change.end))):
            return None
        gap = range(groups[-1][-1].end, change.start) if groups else None
        if gap is not None and len(gap) <= 2 * CONTEXT_LINES and all(map(is_quotable, gap)):
            groups[-1].append(change)
        else:
            groups.append([change])

    text, shift = [f"--- {diff_name(path)}\n", f"+++ {diff_name(path)}\n"], 0
    for group in groups:
        start, end = group[0].start, group[-1].end
        above = next((count for count in range(CONTEXT_LINES) if not is_quotable(start - 1 - count)), CONTEXT_LINES)
        below = next((count for count in range(CONTEXT_LINES) if not is_quotable(end + count)), CONTEXT_LINES)
        # Except at the end of a file, git wants a line below the change, and `patch` as many below it as above.
        if end + below < len(lines):
            if not below:
                return None
            above = min(above, below)
        start, end = start - above, end + below
        growth = sum(len(change.lines) - (change.end - change.start) for change in group)
        text.append(f"@@ -{_range(start, end - start)} +{_range(start + shift, end - start + growth)} @@\n")
        text += map(_ended, _body(lines, group, start, end))
        shift += growth
    diff = "".join(text)
    return diff if _is_safe(diff) else None


def _is_safe(text: str) -> bool:
    return safe(text) == text.replace("\r\n", "\n")


def _range(start: int, count: int) -> str:
    """An empty range names the line before it."""
    return f"{start + 1 if count else start},{count}"


def _body(lines: Sequence[str], changes: Sequence[LineChange], start: int, end: int) -> Iterator[str]:
    for change in changes:
        yield from (f" {line}" for line in lines[start : change.start])
        yield from (f"-{line}" for line in lines[change.start : change.end])
        yield from (f"+{line}" for line in change.lines)
        start = change.end
    yield from (f" {line}" for line in lines[start:end])


def _ended(line: str) -> str:
    return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
