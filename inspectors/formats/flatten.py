"""Commands, documents and printed arguments as flat lists of settings."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Origin, Setting
from inspectors.formats.json_text import JsonDocument, Path
from inspectors.formats.limits import capped
from inspectors.formats.shell import Command

MAX_SETTINGS = 20_000
MAX_DEPTH = 7
MAX_SECTION = 500
"""A larger mapping or list is a table of data, such as a model's labels. It is kept whole, as one setting."""

_TOKEN = re.compile(r"""'[^']*+'|"[^"]*+"|[(\[{<]|[)\]}>]|,""")
_PAIR = re.compile(r"""\s*['"]?(\w+)['"]?\s?[=:]\s?(.*)""", re.DOTALL)


def _leaves(value: object, path: Path = ()) -> Iterator[tuple[Path, object]]:
    if len(path) >= MAX_DEPTH or (path and isinstance(value, dict | list) and len(value) > MAX_SECTION):
        yield path, value
    elif isinstance(value, dict) and value:
        for name, item in value.items():
            yield from _leaves(item, (*path, name))
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            yield from _leaves(item, (*path, index))
    elif path:
        yield path, value


def _name(path: Path) -> str:
    return ".".join(map(str, path)).replace("-", "_")


def document_settings(document: JsonDocument, origin: Origin) -> Iterator[Setting]:
    for path, value in capped(_leaves(document.root), MAX_SETTINGS, "settings in one config"):
        yield Setting(origin, _name(path), str(path[-1]), value, document.quote(*path))


def command_settings(command: Command, origin: Origin) -> Iterator[Setting]:
    """A flag that holds a JSON object gives its entries too."""
    for option in capped(command.options, MAX_SETTINGS, "options in one command"):
        value = True if option.value is None else option.value
        yield Setting(origin, option.name, option.spelling, value, option.evidence)
        if option.value and option.value.startswith("{"):
            with suppress(ValueError, RecursionError):
                for path, item in _leaves(json.loads(option.value), (option.name,)):
                    yield Setting(origin, _name(path), str(path[-1]), item, option.evidence)
    for variable in command.environment.values():
        yield Setting(Origin.ENVIRONMENT, variable.name, variable.name, variable.value or "", variable.evidence)


def printed_settings(text: str, source: str, line: int) -> Iterator[Setting]:
    """`text` follows the opening bracket of `Namespace(a=1, b='x')` or `{'a': 1}`. A cut-off last one is left out."""
    depth = start = 0
    for token in _TOKEN.finditer(text):
        if token[0] in "([{<":
            depth += 1
        elif token[0] in ")]}>":
            depth -= 1
        if depth < 0 or (not depth and token[0] == ","):
            if (pair := _PAIR.match(text, start, token.start())) and pair[2] != "None":
                value = {"True": True, "False": False}.get(pair[2], pair[2].strip("'\""))
                yield Setting(Origin.LOGGED, pair[1], pair[1], value, Evidence(source, line, pair[0]))
            start = token.end()
        if depth < 0:
            return
