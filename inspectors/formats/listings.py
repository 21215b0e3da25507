"""Finds the lines of a listing in a text that is mostly something else."""

import re
from collections.abc import Iterator

from inspectors.facts.fact import Evidence
from inspectors.formats.text import Text

MAX_ROW_LENGTH = 400

Row = tuple[re.Match[str], Evidence]


def rows(text: Text, literal: str, pattern: str) -> Iterator[Row]:
    """The short lines that hold `literal` and match `pattern`, which sees them with single spaces."""
    content, end = text.content, 0
    while (at := content.find(literal, end)) >= 0:
        start, end = content.rfind("\n", 0, at) + 1, content.find("\n", at)
        end = len(content) if end < 0 else end
        if end - start <= MAX_ROW_LENGTH and (found := re.search(pattern, _plain(content[start:end]))):
            yield found, Evidence(text.name, text.line_at(start), found.string)


def below(text: Text, evidence: Evidence, count: int | None = None) -> Iterator[tuple[str, int]]:
    """The lines after a quoted one, with single spaces, and their numbers. A paste may have doubled the line ends."""
    first = evidence.line or 0
    step = 1 if any(line.strip() for line in text.lines[first : first + 4 : 2]) else 2
    numbers = range(first + step, len(text.lines) + 1, step)[:count]
    for number in numbers:
        yield _plain(text.lines[number - 1][:MAX_ROW_LENGTH]), number


def _plain(line: str) -> str:
    return " ".join(line.strip("`\r").split())
