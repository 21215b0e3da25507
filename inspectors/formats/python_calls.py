"""Calls with literal arguments, found in a script, a traceback or prose. Nothing is ever run."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from inspectors.facts.fact import Evidence
from inspectors.formats.json_text import JsonDocument, Path
from inspectors.formats.limits import note_cut, over_limit
from inspectors.formats.text import Text

USUAL_CALL = 16_000
"""A call is followed for so many characters, or up to the next call of its name if that is further."""
MAX_UNCLOSED = 500
MAX_DEPTH = 8
UNKNOWN = "$"
"""Begins the value of an argument that is not a literal, as it begins a shell's unknown variable."""

_STRING = r"""(?:'{3}.*?'{3}|"{3}.*?"{3}|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[()]", re.DOTALL)
_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(\w{1,80})(?:: *\w+)? *[-+*]?= +([^\n]{1,400})")
_VARIABLE = re.compile(r"""(?m)^[ \t]*os\.environ\[["'](\w{1,80})["']\] *= *["']([^"'\n]{0,400})["']""")


@dataclass(frozen=True)
class PythonCall:
    name: str
    positional: tuple[Any, ...]
    arguments: JsonDocument
    """By keyword. An inner call is a mapping of its own keywords. It is not whole if there is a `**more`."""


def find_calls(text: Text, names: Collection[str], of_traffic: bool = False) -> Iterator[PythonCall]:
    content = text.content
    if not (present := [name for name in names if f"{name}(" in content]):
        return
    constants: dict[str, ast.expr] | None = None
    unclosed = 0
    starts = re.finditer(rf"({'|'.join(map(re.escape, present))})\(", content)
    for found in starts:
        before = content[max(found.start() - 400, 0) : found.start()].rpartition("\n")[2]
        if re.search(r"#|\w$|\b(?:class|def) $", before):
            continue
        following = content.find(found[0], found.end())
        end = len(content) if following < 0 else max(following, found.start() + USUAL_CALL)
        source = _balanced(content, found.start(), found.end(), end)
        if not source:
            unclosed += 1
            if unclosed > MAX_UNCLOSED:
                note_cut(over_limit(MAX_UNCLOSED, "Python calls that are never closed", of_traffic))
                return
        elif isinstance(node := _parse(source), ast.Call):
            if constants is None:
                constants = _constants(content)
            yield _CallReader(text, found.start(), source, constants).call(found[1], node)


def find_variables(text: Text) -> Iterator[tuple[str, str, Evidence]]:
    """What the text puts into `os.environ`."""
    return ((found[1], found[2], text.quote(*found.span())) for found in _VARIABLE.finditer(text.content))


def _balanced(content: str, start: int, inside: int, end: int) -> str | None:
    depth = 1
    for token in _TOKEN.finditer(content, inside, end):
        if token[0] == "(":
            depth += 1
        elif token[0] == ")":
            depth -= 1
        if depth == 0:
            return content[start : token.end()]
    return None


def _parse(source: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _constants(content: str) -> dict[str, ast.expr]:
    """Names that are given a literal, and only once."""
    found = [(each[1], each[2]) for each in _ASSIGNMENT.finditer(content)]
    times = Counter(name for name, _ in found)
    nodes = ((name, _parse(value.strip())) for name, value in found if times[name] == 1)
    return {name: node for name, node in nodes if isinstance(node, ast.Constant)}


class _CallReader:
    def __init__(self, text: Text, offset: int, source: str, constants: dict[str, ast.expr]) -> None:
        self._text, self._offset, self._source, self._constants = text, offset, source, constants
        self._lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", source)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self._spans: dict[Path, tuple[int, int]] = {}

    def call(self, name: str, node: ast.Call) -> PythonCall:
        root, end = self._value(node, ()), self._offset + len(self._source)
        whole = all(keyword.arg for keyword in node.keywords)
        positional = tuple(self._value(each, ("", index)) for index, each in enumerate(node.args))
        return PythonCall(name, positional, JsonDocument(self._text, root, self._spans, self._offset, end, whole, None))

    def _at(self, line: int | None, column: int | None) -> int:
        """Python counts columns in bytes."""
        index = (line or 1) - 1
        own, start = self._lines[index], self._offset + self._starts[index]
        return start + (column or 0) if own.isascii() else start + len(own.encode()[:column].decode(errors="ignore"))

    def _entry(self, first: ast.expr | ast.keyword, value: ast.expr, path: Path) -> Any:
        self._spans[path] = self._at(first.lineno, first.col_offset), self._at(value.end_lineno, value.end_col_offset)
        return self._value(value, path)

    def _value(self, node: ast.expr, path: Path) -> Any:
        match self._constants.get(node.id, node) if isinstance(node, ast.Name) else node:
            case ast.Constant(str() | int() | float() | None as value) if not isinstance(value, int) or value < 2**63:
                return value
            case _ if len(path) >= MAX_DEPTH:
                pass
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as value)) if value < 2**63:
                return -value
            case ast.BinOp(ast.Constant(int() as left), ast.Mult(), ast.Constant(int() as right)) if (
                max(left, right) < 2**31
            ):
                return left * right
            case ast.List(items) | ast.Tuple(items):
                return [self._entry(item, item, (*path, index)) for index, item in enumerate(items)]
            case ast.Dict(keys, values):
                pairs = (
                    (key, key.value, value)
                    for key, value in zip(keys, values, strict=True)
                    if isinstance(key, ast.Constant)
                )
                return {
                    name: self._entry(key, value, (*path, name)) for key, name, value in pairs if isinstance(name, str)
                }
            case ast.Call(keywords=keywords) if keywords or not path:
                return {each.arg: self._entry(each, each.value, (*path, each.arg)) for each in keywords if each.arg}
        return UNKNOWN + (node.id if isinstance(node, ast.Name) else "value")
