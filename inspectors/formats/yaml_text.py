"""YAML with line numbers: a whole file, a here-document, or a block pasted among prose."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from inspectors.facts.errors import InputError
from inspectors.formats.json_text import DEEPEST, JsonDocument, Path
from inspectors.formats.limits import note_cut, over_limit
from inspectors.formats.text import Text

MAX_NODES = 200_000
"""Aliases can make a short text expand without end."""
LARGEST = 500_000
MAX_BLOCKS = 1000
MAX_RETRIES = 3

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_KEY = r"""["']?[a-z_<][\w./<-]*+["']?:(?:\s|$)"""
_ENTRY = re.compile(rf"{_KEY}|-(?:\s|$)|[\]}}]")
_PARENT = re.compile(r"""(?:- +)*(?:["']?[a-z_][\w./-]*+["']?:\s*+(?:[&#].*)?$|$)|- """)
_HELM = re.compile(r"\.Values\b|\.Release\.|\{\{-? *include ")
_TEMPLATE_LINE = re.compile(r"(?m)^[ ]*+\{\{[^\n]*\}\}(?=[ \r]*$)")
_TEMPLATE = re.compile(r"\{\{[^{}\n]*+\}\}")


def find_yaml(text: Text, top_keys: Collection[str]) -> Iterator[JsonDocument]:
    """The mappings that have one of these keys at their top level."""
    if not (present := [key for key in top_keys if f"{key}:" in text.content]):
        return
    opening = re.compile(rf"(?m)^( *+)(?:{'|'.join(map(re.escape, present))}):(?=\s|$)")
    lines, done, passed, left, size = text.lines, 0, 0, MAX_BLOCKS, 0
    for found in opening.finditer(text.content):
        at, indent = text.line_at(found.start()) - 1, len(found[1])
        if at < passed:
            continue
        if not left:
            note_cut(over_limit(MAX_BLOCKS, "blocks of YAML"))
            return
        first, last = at, at + 1
        while first > done and _belongs(lines[first - 1], indent):
            first -= 1
        while last < len(lines) and _belongs(lines[last], indent):
            last += 1
        passed, left = last, left - 1
        if first and _depth(lines[first - 1]) < indent and _PARENT.match(lines[first - 1].lstrip()):
            continue
        while first < at and not (_depth(lines[first]) == indent and re.match(_KEY, lines[first].lstrip())):
            first += 1
        done, start = last, found.start() - sum(len(line) + 1 for line in lines[first:at])
        if (size := size + sum(map(len, lines[first:last]))) > LARGEST:
            raise InputError(f"it has more than {LARGEST:,} characters of YAML, which is the limit")
        document = _document(text, start, lines[first:last], at - first)
        if document and document.root.keys() & set(top_keys):
            yield document


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _belongs(line: str, indent: int) -> bool:
    rest = line.strip()
    if not rest or rest.startswith(("#", "{{")):
        return True
    return _depth(line) > indent or (_depth(line) == indent and _ENTRY.match(rest) is not None)


def _document(text: Text, start: int, lines: list[str], key_at: int) -> JsonDocument | None:
    """Prose that touches the block is cut away where the parser stumbles on it."""
    import yaml

    for attempt in range(MAX_RETRIES):
        block = "\n".join(lines).replace("\t", " ")
        if templated := bool(_HELM.search(block)):
            block = _TEMPLATE_LINE.sub(lambda found: " " * len(found[0]), block)
            block = _TEMPLATE.sub(lambda found: "$" + re.sub(r"\W", "_", found[0][1:]), block)
        try:
            node = yaml.compose(block, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            bad = min(error.problem_mark.line if error.problem_mark else key_at, len(lines) - 1)
            if bad < key_at:
                start += sum(len(line) + 1 for line in lines[:key_at])
            lines, key_at = (lines[key_at:], 0) if bad < key_at else (lines[:bad], key_at)
            continue
        except RecursionError:
            raise _too_large() from None
        except yaml.YAMLError:
            return None
        if not isinstance(node, yaml.MappingNode):
            return None
        spans: dict[Path, tuple[int, int]] = {}
        whole = not (attempt or templated or re.search(r"(?m)^[ #-]*(?:\.\.\.|…)\s*$", block))
        root = _value(node, (), spans, start)
        return JsonDocument(text, root, spans, start + node.start_mark.index, start + len(block), whole, None)
    return None


def _value(node: Any, path: Path, spans: dict[Path, tuple[int, int]], offset: int) -> Any:
    if len(path) >= DEEPEST or len(spans) > MAX_NODES:
        raise _too_large()
    if node.id == "scalar":
        return node.value if node.style else _scalar(node.value)
    is_list = node.id == "sequence"
    pairs = {index: (item, item) for index, item in enumerate(node.value)} if is_list else _entries(node, {})
    values = {}
    for name, (first, item) in pairs.items():
        begins = item if item.end_mark.index < first.start_mark.index else first  # an alias: quote its anchor
        spans[(*path, name)] = offset + begins.start_mark.index, offset + item.end_mark.index
        values[name] = _value(item, (*path, name), spans, offset)
    return list(values.values()) if is_list else values


def _entries(node: Any, merged: dict[int, None]) -> dict[Any, tuple[Any, Any]]:
    """A mapping's own entries, over those of its merge keys."""
    if id(node) in merged:
        return {}
    if len(merged) >= DEEPEST:
        raise _too_large()
    merged[id(node)] = None
    entries = {key.value: (key, item) for key, item in node.value if key.id == "scalar" and key.value != "<<"}
    for item in (item for key, item in node.value if key.value == "<<"):
        for source in item.value if item.id == "sequence" else [item]:
            entries = (_entries(source, merged) if source.id == "mapping" else {}) | entries
    return entries


def _too_large() -> InputError:
    return InputError(f"its YAML is nested more than {DEEPEST} deep or has over {MAX_NODES:,} values, the limits")


def _scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    return int(text) if re.fullmatch(r"-?(?:0|[1-9]\d{0,18})", text) else text
