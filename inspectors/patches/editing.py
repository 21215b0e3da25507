"""Makes a rule's edits in the lines of a file."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from inspectors.diagnosis.edits import Edit


class LineChange(NamedTuple):
    """`lines` take the place of the file's `[start:end]`."""

    start: int
    end: int
    lines: tuple[str, ...]


def split_lines(text: str) -> list[str]:
    """Each line keeps its ending. Only a line feed ends one, as for `patch`."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def changed_lines(lines: Sequence[str], changes: Iterable[LineChange]) -> list[str]:
    result = list(lines)
    for change in sorted(changes, reverse=True):
        result[change.start : change.end] = change.lines
    return result


def changes_of(edits: Sequence[Edit], lines: Sequence[str]) -> list[LineChange]:
    """In the file's order. Empty when one of the edits does not apply."""
    if not all(edit.at.line and edit.at.line <= len(lines) for edit in edits):
        return []
    changes = []
    for start, end, own in _passages(edits):
        old = lines[start:end]
        new = _edited(old, start, own)
        if new is None or (new and end < len(lines) and not new[-1].endswith("\n")):
            return []
        for kind, old_from, old_to, new_from, new_to in difflib.SequenceMatcher(None, old, new).get_opcodes():
            if kind != "equal":
                changes.append(LineChange(start + old_from, start + old_to, tuple(new[new_from:new_to])))
    return changes


def _quoted(edit: Edit) -> int:
    return (edit.at.line or 1) - 1


def _start(edit: Edit) -> int:
    return max(_quoted(edit) - edit.above, 0)


def _passages(edits: Sequence[Edit]) -> Iterator[tuple[int, int, list[Edit]]]:
    """The runs of lines that the edits search. Only these are compared, so the size of the file does not count."""
    start, end, own = 0, 0, list[Edit]()
    for edit in sorted(edits, key=_start):
        if own and _start(edit) > end:
            yield start, end, own
            own = []
        if not own:
            start = _start(edit)
        end = max(end, _quoted(edit) + edit.lines)
        own.append(edit)
    if own:
        yield start, end, own


def _edited(passage: Sequence[str], offset: int, edits: list[Edit]) -> list[str] | None:
    """The lowest edit comes first, so that the lines of the others keep their numbers."""
    lines, pushed_down = list(passage), Counter[int]()
    for edit in sorted(edits, key=_quoted, reverse=True):
        quoted = _quoted(edit) - offset + pushed_down[_quoted(edit)]
        start = max(quoted - edit.above, 0)
        text = "".join(lines[start : quoted + edit.lines])
        if not (found := _nearest_match(edit, text, sum(map(len, lines[start:quoted])))):
            return None
        new = edit.replacement(found) if callable(edit.replacement) else found.expand(edit.replacement)
        lines[start : quoted + edit.lines] = split_lines(text[: found.start()] + new + text[found.end() :])
        if new.endswith(found[0]):  # the new lines stand above the quoted one, which another edit may want too
            pushed_down[_quoted(edit)] += new.count("\n") - found[0].count("\n")
    return lines


def _nearest_match(edit: Edit, text: str, quoted_at: int) -> re.Match[str] | None:
    """The lines around the quoted one may be another server's, with the same flag."""
    line_end = text.find("\n", quoted_at)
    above = None
    for found in re.finditer(edit.pattern, text):
        if found.start() < quoted_at and found.end() <= quoted_at:
            above = found
        elif above and 0 <= line_end < found.start():
            break
        else:
            return found
    return above
