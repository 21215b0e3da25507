"""Checks a config.pbtxt against the ModelConfig schema that tritonclient carries."""

import difflib
import importlib.util
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from inspectors.formats.pbtxt import Kind, Node

TRUE_WORDS = ("true", "True", "t", "1")
_FALSE_WORDS = ("false", "False", "f", "0")
_INTEGER = re.compile(r"-?(?:0[xX][0-9a-fA-F]{1,20}|\d{1,25})")
_FLOAT = re.compile(r"-?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?f?|inf|infinity|nan)", re.IGNORECASE)


@cache
def model_config_descriptor() -> Any:
    """Loads the one generated file: importing it through its package would also import gRPC and NumPy."""
    package = importlib.util.find_spec("tritonclient")
    assert package and package.submodule_search_locations
    path = Path(package.submodule_search_locations[0], "grpc", "model_config_pb2.py")
    spec = importlib.util.spec_from_file_location("servescope_model_config_pb2", path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.ModelConfig.DESCRIPTOR


def violations(block: Node, descriptor: Any = None) -> Iterator[tuple[Node, str]]:
    """Each node that Triton's parser would reject, and why. Placeholders are left to their own check."""
    descriptor = descriptor or model_config_descriptor()
    seen: dict[str, Node] = {}
    for node in block.children:
        field = descriptor.fields_by_name.get(node.name)
        if field is None:
            close = difflib.get_close_matches(node.name, list(descriptor.fields_by_name), n=1, cutoff=0.75)
            yield (
                node,
                f"{descriptor.name} has no field {node.name}" + (f" (did you mean {close[0]}?)" if close else ""),
            )
            continue
        slot = field.containing_oneof.name if field.containing_oneof else field.name
        if not field.is_repeated:
            if node.in_list:
                yield node, f"{node.name} takes one value, not a list"
            elif (earlier := seen.get(slot)) and earlier.name != node.name:
                yield node, f"{node.name} cannot be combined with {earlier.name}"
            elif earlier and (field.has_presence or not _is_zero(earlier, field)):
                yield node, f"{node.name} is given twice"
            seen[slot] = node
        if node.kind is Kind.BLOCK and field.message_type:
            yield from violations(node, field.message_type)
        elif node.kind is not Kind.PLACEHOLDER and (wanted := _wanted(node, field)):
            yield node, f"{node.name} takes {wanted}"


def _is_zero(node: Node, field: Any) -> bool:
    """Protobuf cannot tell a field that was set to its zero value from an unset one, and lets it be set again."""
    if field.enum_type:
        return node.value in ("0", field.enum_type.values[0].name)
    return node.value == "" if node.kind is Kind.STRING else node.value in _FALSE_WORDS


def _wanted(node: Node, field: Any) -> str | None:
    """What the field takes, if the node is something else."""
    word = node.value if node.kind is Kind.WORD else ""
    if field.message_type:
        return "a block in braces"
    if field.cpp_type == field.CPPTYPE_STRING:
        return None if node.kind is Kind.STRING else "a string in quotes"
    if field.cpp_type == field.CPPTYPE_BOOL:
        return None if word in TRUE_WORDS or word in _FALSE_WORDS else "true or false, without quotes"
    if field.enum_type:
        names = [value.name for value in field.enum_type.values]
        return None if word in names or _INTEGER.fullmatch(word) else f"one of {', '.join(names)}"
    if field.cpp_type in (field.CPPTYPE_FLOAT, field.CPPTYPE_DOUBLE):
        return None if _FLOAT.fullmatch(word) else "a number, without quotes"
    if field.cpp_type in (field.CPPTYPE_UINT32, field.CPPTYPE_UINT64) and word.startswith("-"):
        return "a whole number of 0 or more"
    return None if _INTEGER.fullmatch(word) else "a whole number, without quotes"
