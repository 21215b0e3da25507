"""JSON with line numbers, found anywhere in a text.

The standard parser keeps no positions and takes all or nothing. This one accepts what people paste: comments,
trailing commas, an elision, a missing opening brace, a cut-off end. It says when a document is not whole, and
never keeps a value that may have been cut short.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence
from inspectors.formats.text import Text

MAX_DEPTH = 100

Path = tuple[str | int, ...]

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_KEY = re.compile(r'("[^"\\\n]*+(?:\\.[^"\\\n]*+)*+")\s*:', re.DOTALL)
_SCALAR = re.compile(
    rf"{_STRING}|-?\d{{1,400}}(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|-?Infinity|NaN|True|False|None", re.DOTALL
)
_DECODER = json.JSONDecoder(strict=False)
_PYTHON = {"True": True, "False": False, "None": None}
_SPACE = re.compile(r"(?:\s++|//[^\n]*+|/\*.{0,4000}?\*/|(\.{3,}+|…))*+", re.DOTALL)
_START = re.compile(r'\A\s*+\{|\{(?=\s*+(?:"[^"\n]{1,200}+"\s*+:|//|/\*))|"[A-Za-z_]\w{0,200}+"\s*+:')
_LAST_TOKEN = re.compile(r'(?:"(?:[^"\\\n]|\\.?)*+"?|[-+.\w]*+)\s*+\Z')


class JsonDocument(NamedTuple):
    text: Text
    root: dict[str, Any]
    spans: dict[Path, tuple[int, int]]
    start: int
    end: int
    whole: bool
    """False when keys may be missing, so that an absent key is unknown and takes no default."""
    problem: str | None
    """Why reading stopped early."""

    def get(self, *path: str | int) -> Any:
        value: Any = self.root
        for step in path:
            try:
                value = value[step] if isinstance(value, dict | list) else None  # type: ignore[index]
            except (KeyError, IndexError, TypeError):
                return None
        return value

    def quote(self, *path: str | int) -> Evidence:
        return self.text.quote(*self.spans.get(path, (self.start, self.end)))


def whole_document(name: str, root: dict[str, Any]) -> JsonDocument:
    """For JSON that has no lines to quote."""
    return JsonDocument(Text(name, ""), root, {}, 0, 0, whole=True, problem=None)


class _InvalidJson(Exception):
    pass


class _JsonParser:
    def __init__(self, content: str, position: int) -> None:
        self.content, self.position = content, position
        self.spans: dict[Path, tuple[int, int]] = {}
        self.elided = False

    def peek(self) -> str:
        space = _SPACE.match(self.content, self.position)
        assert space
        self.position, self.elided = space.end(), self.elided or bool(space[1])
        return self.content[self.position : self.position + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        if found:
            self.position += 1
        return found

    def fill(self, container: dict[str, Any] | list[Any], path: Path) -> None:
        """Read up to the closing bracket. What was read stays in `container` when this raises."""
        if len(path) >= MAX_DEPTH:
            raise InputError(f"its JSON is nested more than {MAX_DEPTH} deep, which is the limit")
        while not self.take("}" if isinstance(container, dict) else "]"):
            if self.take(","):
                continue
            start = self.position
            name: str | int = len(container)
            if isinstance(container, dict):
                if not (key := _KEY.match(self.content, self.position)):
                    raise _InvalidJson
                name, self.position = _scalar(key[1]), key.end()
            self.member(container, name, (*path, name), start)

    def member(self, container: Any, name: str | int, path: Path, start: int) -> None:
        opening = self.peek()
        value: Any
        if opening in ("{", "["):
            value = {} if opening == "{" else []
            self.position += 1
        elif scalar := _SCALAR.match(self.content, self.position):
            after = self.content[scalar.end() : scalar.end() + 2]
            if opening in "-0123456789" and (after in ("", ".") or after[0].isalnum()):
                raise _InvalidJson  # the number may have had more digits
            value, self.position = _scalar(scalar[0]), scalar.end()
        else:
            raise _InvalidJson
        if isinstance(container, dict):
            container[name] = value
        else:
            container.append(value)
        self.spans[path] = start, self.position
        if opening in "{[":
            self.fill(value, path)
            self.spans[path] = start, self.position


def _scalar(token: str) -> Any:
    try:
        return _PYTHON[token] if token in _PYTHON else _DECODER.decode(token)
    except ValueError:
        return token[1:-1] if token.startswith('"') else float(token)  # a stray backslash, or a leading zero


def find_documents(text: Text) -> Iterator[JsonDocument]:
    """Each JSON object in the text, and each run of `"key": value` pairs that has lost its opening brace."""
    content, position = text.content, 0
    while found := _START.search(content, position):
        braced = found[0].endswith("{")
        parser = _JsonParser(content, found.end() if braced else found.start())
        root: dict[str, Any] = {}
        problem, closed = None, True
        try:
            parser.fill(root, ())
        except _InvalidJson:
            closed = False
            line = text.line_at(min(parser.position, len(content.rstrip())))
            if braced and _LAST_TOKEN.match(content, parser.position):
                problem = f"its JSON is cut off at line {line}"
            elif braced:
                problem = f"its JSON is not valid at line {line}"
        whole = braced and closed and not parser.elided
        yield JsonDocument(text, root, parser.spans, found.start(), parser.position, whole, problem)
        position = max(parser.position, found.end())
