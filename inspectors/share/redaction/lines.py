"""Tells the lines of a text apart: settings, a log's records, tracebacks, comments, and everything else."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from inspectors.formats.prefixes import split_prefixes
from inspectors.share.redaction.tokens import is_public_file


class LineKind(Enum):
    SETTINGS = auto()
    """A line of a config or a command. It has keys and values."""
    LISTING = auto()
    """A row that `nvidia-smi`, `pip list` or `free` printed."""
    ERROR = auto()
    """A message that failed or that told a reader something."""
    RECORD = auto()
    """Any other message of a log."""
    CODE = auto()
    """A line of a public package, as a traceback quotes it."""
    SENTENCE = auto()
    """Servescope's own words, with users' values among them."""
    OTHER = auto()
    """Prose, an unrelated command, or a line of a prompt. It stays only if all of it is harmless."""
    COMMENT = auto()
    """A comment, or a line of private code. It never stays."""


@dataclass(frozen=True, eq=False)
class TextContext:
    """What is known of a text before it is looked at."""

    every: LineKind | None = None
    """The kind of all of its lines."""
    read: Mapping[int, LineKind] = field(default_factory=dict)
    """By number, the lines that a reader took something from."""
    first_line: int = 1
    is_config: bool = False
    """It is a config or a script, and so has no records."""
    key: str = ""
    """For a value by itself: the key that it belongs to."""


MAX_PREFIX = 300

_RECORD = re.compile(
    r"\b(?:INFO|DEBUG|TRACE|NOTICE)\b|\[[ID]\]|\b\d\d:\d\d:\d\d\b|\w\.\w+:\d+\] "  # a level, a time or a place
    r"""|^\[[^"'{\]]+\](?:\[|:? +\S)|%\||^\s*[|+].*[|+]\s*$"""  # a tag, a progress bar, a table's row
    r'|^\{.*"(?:msg|message)": ?"'  # a record in JSON
)
_FAILURE = re.compile(
    r"\b(?:WARN|WARNING|ERROR|FATAL|CRITICAL)\b|\[[WEF]\]|^[WEF](?:\d{4} | \S+:\d+\])"
    r"|\w(?:Error|Exception|Warning)\b[:(]|(?i:\b(?:error|exception|warning|fatal|panic|failed):)"
    r"|Traceback \(|what\(\):|frame #\d|^During handling of|^The above exception"
)
_FRAME = re.compile(r'File \\?"([^"\n]{1,1000}?)\\?", line \d+')
_SETTINGS = re.compile(
    r"""\s*+(?:-|["'\[\]{}()<*&:]|\$[{(]|[\w./-]++["']? *+[:=+{\[(]|[A-Z][\w-]*+(?: [\w()-]++){1,5} *+:"""
    r"|(?:if|then|elif|else|for|while|until|do|case|export|local|declare|readonly|unset|FROM|ENV|ARG|CMD|ENTRYPOINT)\b)"
)
_COLUMNS = re.compile(r"\S(?:  +|\t|, )\S.*\S(?:  +|\t|, )\S|^Package\s+Version")
_COMMENT = re.compile(r"\s*+(?:#(?!!|\d+ )|//|<!--)")


def _kind(line: str, read: LineKind | None, is_config: bool) -> LineKind:
    is_directive = read and line.startswith("#SBATCH")
    if _COMMENT.match(line) and not is_directive:
        return LineKind.COMMENT
    if read in (LineKind.ERROR, LineKind.LISTING):
        return read
    if not is_config:
        if _FAILURE.search(line, 0, MAX_PREFIX) or _FRAME.search(line):
            return LineKind.ERROR
        bare = split_prefixes(line)[0]
        if _RECORD.search(bare, 0, MAX_PREFIX) or (bare != line and not read and not _SETTINGS.match(bare)):
            return LineKind.RECORD
        line = bare
    return LineKind.SETTINGS if read or line.startswith("#!") or _SETTINGS.match(line) else LineKind.OTHER


def _joined_by_backslashes(lines: list[str], kinds: list[LineKind], read: Container[int]) -> None:
    """A command is kept or held back as a whole. `read` has the indexes of the lines that were read as settings."""
    first = 0
    for index, line in enumerate(lines):
        if line.rstrip().endswith("\\") and index + 1 < len(lines):
            continue
        command = [each for each in range(first, index + 1) if kinds[each] in (LineKind.SETTINGS, LineKind.OTHER)]
        if len(command) > 1:
            kind = LineKind.SETTINGS if any(each in read for each in command) else kinds[command[0]]
            for each in command:
                kinds[each] = kind
        first = index + 1


def _with_headings(lines: list[str], kinds: list[LineKind]) -> None:
    """A reader finds a listing by its heading, but quotes only its rows."""
    below = None
    for index in reversed(range(len(lines))):
        if kinds[index] is LineKind.OTHER and below is LineKind.LISTING and _COLUMNS.search(lines[index]):
            kinds[index] = LineKind.RECORD
        if any(map(str.isalnum, lines[index])):
            below = kinds[index]


def classify(lines: list[str], context: TextContext) -> Iterator[tuple[LineKind, int]]:
    """Each line's kind, and the column from which that holds. What comes before it is a logger's prefix."""
    if context.every:
        yield from ((context.every, 0) for _ in lines)
        return
    read = [context.read.get(number) for number in range(context.first_line, context.first_line + len(lines))]
    kinds = [_kind(line, each, context.is_config) for line, each in zip(lines, read, strict=True)]
    _joined_by_backslashes(lines, kinds, {index for index, each in enumerate(read) if each is LineKind.SETTINGS})
    _with_headings(lines, kinds)

    frame, in_error = None, False
    for line, kind in zip(lines, kinds, strict=True):
        is_source_line = frame and line[frame.start() :].startswith("  ")
        if not is_source_line:
            frame = _FRAME.search(line) if kind is LineKind.ERROR else None
        if frame and is_public_file(frame[1]):
            yield LineKind.CODE, frame.start()
        elif frame and is_source_line:
            yield LineKind.COMMENT, frame.start()
        elif in_error and kind is LineKind.OTHER and line.strip():
            yield LineKind.RECORD, 0  # an error's message goes on, with no prefix, up to the next empty line
            continue
        else:
            yield kind, 0
        in_error = frame is not None or (kind is LineKind.ERROR and bool(_FAILURE.search(line, 0, MAX_PREFIX)))
