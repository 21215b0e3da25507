"""Protobuf text format with line numbers and without a schema.

Protobuf's own parser stops at the first `${placeholder}`, which is the very case that needs explaining.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence
from inspectors.formats.text import Text

MAX_DEPTH = 100
PLACEHOLDER = re.compile(r"\$\{[^}\n]{0,200}\}")
TEMPLATED = re.compile(r"\{\{[^{}\n]{1,200}\}\}")
"""A value that Jinja or Helm fills in. No block can begin with a second brace."""

_SPACE = re.compile(r"(?:\s++|#[^\n]*+)*+")
_ELISION = re.compile(r"\.{3,}|…")
_NAME = re.compile(r"[A-Za-z_]\w*+", re.ASCII)
_STRING = re.compile(r""""((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'""")
_WORD = re.compile(r"[-+]?[\w.]++(?:(?<=[eE])[-+]\d+)?", re.ASCII)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|x[0-9a-fA-F]{1,2}|.)")
_LINE_END = re.compile(r"[ \t\r]*+(?:#|\n|\Z|`)")
_LAST_TOKEN = re.compile(r"""(?:["'][^"'\n]*+|\$\{?\w*+|\w*+)\s*+\Z""")
_CLOSERS = {"{": "}", "<": ">"}


class FieldKind(Enum):
    BLOCK = auto()
    STRING = auto()
    WORD = auto()  # a number, a boolean or an enum value
    PLACEHOLDER = auto()


@dataclass
class PbtxtField:
    """One field. Each item of `name: [a, b]` is a node of its own."""

    name: str
    kind: FieldKind
    start: int
    end: int
    value: str = ""
    children: "list[PbtxtField]" = field(default_factory=list)
    in_list: bool = False

    def all(self, name: str) -> "list[PbtxtField]":
        return [child for child in self.children if child.name == name]

    def last(self, *path: str) -> "PbtxtField | None":
        found = self.all(path[0])
        if not found:
            return None
        return found[-1].last(*path[1:]) if path[1:] else found[-1]

    def text(self, *path: str) -> str | None:
        node = self.last(*path)
        return node.value if node and node.kind in (FieldKind.STRING, FieldKind.WORD) else None


@dataclass
class PbtxtMessage:
    text: Text
    root: PbtxtField
    error: str | None = None
    """What the parser expected, where it stopped."""
    error_offset: int = 0
    cut_off: bool = False
    elided: bool = False
    """Someone put `...` in place of part of it."""

    def quote(self, node: PbtxtField) -> Evidence:
        return self.text.quote(node.start, node.end)


class _Expected(Exception):
    pass


class _PbtxtParser:
    def __init__(self, content: str, position: int) -> None:
        self.content, self.position = content, position
        self.elided = False

    def peek(self) -> str:
        while True:
            space = _SPACE.match(self.content, self.position)
            assert space
            self.position = space.end()
            if not (dots := _ELISION.match(self.content, self.position)):
                return self.content[self.position : self.position + 1]
            self.position, self.elided = dots.end(), True

    def take(self, character: str) -> bool:
        found = self.peek() == character
        if found:
            self.position += 1
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.peek()
        found = pattern.match(self.content, self.position)
        if found:
            self.position = found.end()
        return found

    def field(self, parent: PbtxtField, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise InputError(f"its blocks are nested more than {MAX_DEPTH} deep, which is the limit")
        if not (name := self.match(_NAME)):
            raise _Expected("a field name")
        colon = self.take(":")
        if not self.take("["):
            self.value(parent, PbtxtField(name[0], FieldKind.WORD, name.start(), name.end()), colon, depth)
        elif not self.take("]"):
            while True:
                self.peek()
                self.value(
                    parent,
                    PbtxtField(name[0], FieldKind.WORD, self.position, self.position, in_list=True),
                    colon,
                    depth,
                )
                if self.take("]"):
                    break
                if not self.take(",") and not self.elided:
                    raise _Expected('"," or "]"')
                if self.peek() == "]" and self.elided:
                    self.position += 1
                    break
        end = self.position
        if not (self.take(",") or self.take(";")):
            self.position = end

    def value(self, parent: PbtxtField, node: PbtxtField, colon: bool, depth: int) -> None:
        if colon and (found := self.match(TEMPLATED)):
            node.kind, node.value, node.end = FieldKind.PLACEHOLDER, found[0], found.end()
            parent.children.append(node)
            return
        if closer := _CLOSERS.get(self.peek()):
            self.position += 1
            node.kind = FieldKind.BLOCK
            parent.children.append(node)
            while not self.take(closer):
                self.field(node, depth + 1)
            node.end = self.position
            return
        if not colon:
            raise _Expected('":" or "{"')
        if found := self.match(PLACEHOLDER):
            node.kind, node.value, node.end = FieldKind.PLACEHOLDER, found[0], found.end()
        elif found := self.match(_WORD):
            node.value, node.end = found[0], found.end()
        else:
            while found := self.match(_STRING):  # adjacent strings are one string
                node.kind, node.end = FieldKind.STRING, found.end()
                node.value += _unescape(found[1] or found[2] or "")
            if node.kind is not FieldKind.STRING:
                raise _Expected("a value")
        self.position = node.end
        parent.children.append(node)


def _unescape(text: str) -> str:
    def one(found: re.Match[bytes]) -> bytes:
        code = found[1]
        if code[:1] in b"01234567":
            return bytes([int(code, 8) & 255])
        if code[:1] == b"x" and code[1:]:
            return bytes([int(code[1:], 16)])
        return {b"n": b"\n", b"t": b"\t", b"r": b"\r"}.get(code, code)

    return _ESCAPE.sub(one, text.encode(errors="replace")).decode(errors="replace") if "\\" in text else text


def parse(text: Text) -> PbtxtMessage:
    """A text that is one message. After a syntax error, the fields before it are kept."""
    parser = _PbtxtParser(text.content, 0)
    message = PbtxtMessage(text, PbtxtField("", FieldKind.BLOCK, 0, len(text.content)))
    try:
        while parser.peek():
            parser.field(message.root, 0)
    except _Expected as stop:
        message.error, message.error_offset = str(stop), min(parser.position, len(text.content.rstrip()))
        message.cut_off = bool(_LAST_TOKEN.match(text.content, parser.position))
    message.elided = parser.elided
    return message


def find_messages(text: Text, fields: Collection[str], first: str) -> Iterator[PbtxtMessage]:
    """Runs of top-level `fields` amid other text. A second `first` field begins another message."""
    content, position = text.content, 0
    opening = re.compile(rf"(?:^|(?<=[:`]))[ \t]*+(?=(?:{'|'.join(fields)})\b\s*+[:{{\[])", re.MULTILINE)
    while found := opening.search(content, position):
        parser = _PbtxtParser(content, found.end())
        message = PbtxtMessage(text, PbtxtField("", FieldKind.BLOCK, found.end(), found.end()))
        root, known = message.root, 0
        while parser.peek():
            before = len(root.children)
            try:
                parser.field(root, 0)
            except _Expected as stop:
                broken = root.children[before:]
                if broken and broken[0].name in fields and broken[0].children:
                    message.error, message.error_offset = str(stop), min(parser.position, len(content.rstrip()))
                    root.end, known, message.cut_off = parser.position, len(root.children), True
                break
            added = root.children[before:]
            if any(node.name == first for node in added) and len(root.all(first)) > 1:
                break
            if not _LINE_END.match(content, parser.position) and parser.peek() and not _NAME.match(parser.peek()):
                break  # prose that happens to begin like a field
            if all(node.name in fields for node in added):
                root.end, known = parser.position, len(root.children)
        del root.children[known:]
        message.elided = parser.elided
        if root.children:
            yield message
        position = max(root.end, found.end() + 1)
