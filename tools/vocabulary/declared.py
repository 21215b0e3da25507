"""The settings that a Python module declares, with their types."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from inspectors.share.redaction.vocabulary import WORD, Type, type_by_name

_HOLDS_SETTINGS = re.compile(r"V1\w+|\w*(?:Config|Args|Arguments|Params|Request|Response|Choice|Usage\w*|Envs)")
_NUMBER = re.compile(r"\b(?:Strict)?(?:int|float|bool)\b|human_readable_int|store_(?:true|false)", re.IGNORECASE)
_STRING = re.compile(r"\b(?:Strict)?str\b", re.IGNORECASE)


class Declared(NamedTuple):
    name: str
    type: Type
    choices: list[str]


def _declared(name: str, declaration: list[ast.expr]) -> Declared:
    """`declaration` is an annotation, a default, or the `type`, `action` and `choices` of a flag."""
    nodes = [node for each in declaration for node in ast.walk(each)]
    constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
    written = " ".join(re.sub(r"'[^']* [^']*'", "", ast.unparse(each)) for each in declaration)  # without its help
    choices = [each for each in constants if isinstance(each, str) and WORD.fullmatch(each)]
    if choices and ("Literal[" in written or any(isinstance(each, ast.List | ast.Tuple) for each in declaration)):
        return Declared(name, Type.CHOICE, choices)
    has_number = _NUMBER.search(written) or any(isinstance(each, int | float) for each in constants)
    return Declared(name, Type.NUMBER if has_number and not _STRING.search(written) else type_by_name(name), [])


def _flags(call: ast.Call) -> Iterator[Declared]:
    declaration = [each.value for each in call.keywords if each.arg in ("type", "action", "choices")]
    for name in (each.value for each in call.args if isinstance(each, ast.Constant)):
        if isinstance(name, str) and WORD.fullmatch(name := name.lstrip("-")):
            yield _declared(name.replace("-", "_"), declaration)


def _fields(body: list[ast.stmt]) -> Iterator[Declared]:
    for node in body:
        if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.target.id[0] != "_":
            yield _declared(node.target.id, [node.annotation])
        elif isinstance(node, ast.FunctionDef) and node.name == "__init__":
            for argument, default in zip(node.args.args[::-1], node.args.defaults[::-1], strict=False):
                yield _declared(argument.arg, [argument.annotation or default])


def declared_settings(module: ast.Module) -> Iterator[Declared]:
    for node in ast.walk(module):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "add_argument":
            yield from _flags(node)
        elif isinstance(node, ast.ClassDef) and _HOLDS_SETTINGS.fullmatch(node.name):
            yield from _fields(node.body)
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":  # vLLM's variables
            yield from (each for each in _fields(node.body) if each.name.isupper())
