"""Turns a runtime's table of defaults into facts."""

from collections.abc import Iterator, Mapping

from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key

UNSPLIT: Mapping[Key, object] = {Key.TP: 1, Key.PP: 1}
USUAL: Mapping[Key, object] = {**UNSPLIT, Key.KV_DTYPE: "auto"}


def default_facts(title: str, version: str | None, values: Mapping[Key, object]) -> Iterator[Fact]:
    source = f"{title} {version} default" if version else f"{title} default"
    for key, value in values.items():
        yield Fact.read(key, value, Standing.DEFAULT, Evidence(source, None, key.format(key.coerce(value))))
