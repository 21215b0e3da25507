"""Gives a deployment's settings the meaning that its runtime's topics know."""

from collections.abc import Iterator
from contextlib import suppress

from inspectors.facts.errors import InputError
from inspectors.facts.fact import Fact, Facts
from inspectors.facts.settings import Origin, Setting, Settings
from inspectors.facts.units import parse_count
from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey
from inspectors.readers.topics import topics_for


def stated_facts(settings: Settings, runtime: str | None, host: str | None) -> Iterator[Fact]:
    for topic in topics_for(runtime, host):
        for origin, table in topic.settings.items():
            origins = (origin, Origin.LOGGED) if origin is Origin.LAUNCH else (origin,)
            for key, names in table.items():
                negations = " ".join(f"no_{name}" for name in names.split()) if key.unit is Unit.FLAG else ""
                for setting in settings.all(f"{names} {negations}", *origins):
                    yield from _fact(key, setting, negated=setting.name in negations.split())


def _fact(key: AnyKey, setting: Setting, negated: bool) -> Iterator[Fact]:
    raw, standing = setting.value, setting.origin.standing
    # An empty or unfilled parameter is as good as absent.
    if raw is None or (setting.origin is Origin.PARAMETER and (setting.unresolved or not raw)):
        return
    fact = Fact(key, None, standing, setting.evidence, setting.spelling)
    with suppress(InputError):
        if not setting.unresolved or key.unit is Unit.TEXT:
            raw = parse_count(raw) if isinstance(raw, str) and key.unit is Unit.TOKENS else raw
            fact = Fact.read(key, not setting.flag if negated else raw, standing, setting.evidence, setting.spelling)
    yield fact


def with_derived(facts: Facts, settings: Settings, runtime: str | None, host: str | None) -> Facts:
    for topic in topics_for(runtime, host):
        for derive in topic.derive:
            if derived := list(derive(facts, settings)):
                facts = Facts(facts, derived)
    return facts
