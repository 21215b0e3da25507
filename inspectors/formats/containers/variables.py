"""Variables that a container takes from elsewhere: an env file or a ConfigMap."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from inspectors.facts.fact import Evidence
from inspectors.formats.containers.spec import Node, is_secret
from inspectors.formats.shell_words import Expansion, Option, substitute, variable
from inspectors.formats.text import Text
from inspectors.formats.yaml_text import find_yaml

_ENTRY = re.compile(r"""(?:export +)?([A-Za-z_]\w*+) *= *(?:"([^"]*+)"|'([^']*+)'|((?:\S| ++(?!#))*+)) *(?:#.*)?""")


@dataclass(frozen=True)
class Reference:
    name: str
    """A file's path, or a ConfigMap's name."""
    namespace: str | None = None
    """None for a file, and empty for a ConfigMap that states none."""


@dataclass(frozen=True)
class Variables:
    reference: Reference
    values: dict[str, Option]


Lookup = Callable[[Reference], Mapping[str, Option] | None]
"""Gives None for what is not at hand."""


def nothing_at_hand(reference: Reference) -> None:
    return None


def find_variables(text: Text) -> Iterator[Variables]:
    """A secret's value is left behind."""
    if values := _env_file(text):
        yield Variables(Reference(text.name), values)
    if "kind: ConfigMap" not in text.content:
        return
    for root in map(Node, find_yaml(text, ("kind",))):
        for each in list(root.at("items").children) or [root]:
            if each.at("kind").text == "ConfigMap":
                entries = each.at("data").children
                yield Variables(
                    Reference(each.at("metadata", "name").text, each.at("metadata", "namespace").text),
                    {entry.name: _kept(entry.name, entry.text, entry.evidence) for entry in entries},
                )


def _env_file(text: Text) -> dict[str, Option]:
    values: dict[str, Option] = {}
    expansion = Expansion("env file")
    for number, line in enumerate(map(str.strip, text.lines), 1):
        if found := _ENTRY.fullmatch(line):
            value = found[3] or substitute(found[2] or found[4] or "", values, expansion)
            values[found[1]] = _kept(found[1], value, Evidence(text.name, number, line))
        elif line and not line.startswith("#") and not line.isidentifier():
            return {}
    return values


def _kept(name: str, value: str, evidence: Evidence) -> Option:
    if is_secret(name, value):
        return variable(name, f"${name}", Evidence(evidence.source, evidence.line, name))
    return variable(name, value, evidence)
