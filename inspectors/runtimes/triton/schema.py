"""Checks a config.pbtxt against Triton's ModelConfig schema.

The schema is a table made from tritonclient's, since importing protobuf takes longer than the rest of a check.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from inspectors.facts.served import Shape
from inspectors.formats.pbtxt import FieldKind, PbtxtField
from inspectors.runtimes.spelling import closest_name

TABLE = Path(__file__).with_name("fields.json")
ROOT = "ModelConfig"
TRUE_WORDS = ("true", "True", "t", "1")
_FALSE_WORDS = ("false", "False", "f", "0")
_INTEGER = re.compile(r"-?(?:0[xX][0-9a-fA-F]{1,20}|\d{1,25})")
_FLOAT = re.compile(r"-?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?f?|inf|infinity|nan)", re.IGNORECASE)


@cache
def _table() -> dict[str, Any]:
    return dict(json.loads(TABLE.read_bytes()))


def top_fields() -> list[str]:
    return list(_table()[ROOT])


def integer(node: PbtxtField | None) -> int | None:
    """None for anything that is not a whole number, such as a placeholder."""
    if not node or node.kind is not FieldKind.WORD or not _INTEGER.fullmatch(node.value):
        return None
    return int(node.value, 16 if "x" in node.value.lower() else 10)


def shape(block: PbtxtField, field: str) -> Shape | None:
    """None when one of its sizes is unknown."""
    sizes = [integer(node) for node in block.all(field)]
    return None if None in sizes else tuple(size for size in sizes if size is not None)


def violations(block: PbtxtField, message: str = ROOT) -> Iterator[tuple[PbtxtField, str]]:
    """Each node that Triton's parser would reject, and why. Placeholders are left to their own check."""
    fields: dict[str, str] = _table()[message]
    seen: dict[str, PbtxtField] = {}
    for node in block.children:
        if node.name not in fields:
            close = closest_name(node.name, fields, 0.75)
            hint = f" (did you mean {close}?)" if close else ""
            yield node, f"{message.rpartition('.')[2]} has no field {node.name}{hint}"
            continue
        takes, count, *oneof = fields[node.name].split()
        slot = oneof[0] if oneof else node.name
        if count != "many":
            if node.in_list:
                yield node, f"{node.name} takes one value, not a list"
            elif (earlier := seen.get(slot)) and earlier.name != node.name:
                yield node, f"{node.name} cannot be combined with {earlier.name}"
            elif earlier and (count == "once" or not _is_zero(earlier, takes)):
                yield node, f"{node.name} is given twice"
            seen[slot] = node
        if node.kind is FieldKind.BLOCK and isinstance(_table().get(takes), dict):
            yield from violations(node, takes)
        elif node.kind is not FieldKind.PLACEHOLDER and (wanted := _wanted(node, takes)):
            yield node, f"{node.name} takes {wanted}"


def _is_zero(node: PbtxtField, takes: str) -> bool:
    """Protobuf cannot tell a field that was set to its zero value from an unset one, and lets it be set again."""
    if takes in _table():
        return node.value in ("0", _table()[takes][0])
    return node.value == "" if node.kind is FieldKind.STRING else node.value in _FALSE_WORDS


def _wanted(node: PbtxtField, takes: str) -> str | None:
    """What the field takes, if the node is something else."""
    word, nested = node.value if node.kind is FieldKind.WORD else "", _table().get(takes)
    if isinstance(nested, dict):
        return "a block in braces"
    if nested:
        return None if word in nested or _INTEGER.fullmatch(word) else f"one of {', '.join(nested)}"
    if takes == "string":
        return None if node.kind is FieldKind.STRING else "a string in quotes"
    if takes == "bool":
        return None if word in TRUE_WORDS or word in _FALSE_WORDS else "true or false, without quotes"
    if takes == "float":
        return None if _FLOAT.fullmatch(word) else "a number, without quotes"
    if takes == "unsigned" and word.startswith("-"):
        return "a whole number of 0 or more"
    return None if _INTEGER.fullmatch(word) else "a whole number, without quotes"
