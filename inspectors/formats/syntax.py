"""Strict syntax checks. The readers accept damaged text, which the program that a file is meant for would refuse."""

import ast
import json
import re
import shlex
import warnings
from collections.abc import Callable
from pathlib import PurePosixPath

import yaml


def _parse_yaml(text: str) -> None:
    try:
        for _ in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            pass
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _parse_python(text: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        compile(ast.parse(text), "", "exec", dont_inherit=True)  # only the compiler refuses a repeated keyword


def _parse_shell(text: str) -> None:
    """Only the quoting is checked."""
    shlex.split(re.sub(r"(?m)(?<!\S)#.*", "", text))


_PARSERS: dict[str, Callable[[str], object]] = {
    ".json": json.loads,
    ".yaml": _parse_yaml,
    ".yml": _parse_yaml,
    ".py": _parse_python,
    ".sh": _parse_shell,
}


def is_well_formed(name: str, text: str) -> bool:
    """True also where the name tells of no syntax. Nothing in the text is run."""
    try:
        if parse := _PARSERS.get(PurePosixPath(name).suffix):
            parse(text.removeprefix("\ufeff"))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return False
    return True
