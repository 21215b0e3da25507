"""Tables of what a runtime can run on which generation of GPU, and the failures that follow from them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from inspectors.calculators.capabilities import capability_of
from inspectors.facts.deployment import Deployment, Outcome
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.host import HostKey
from inspectors.facts.topics.precision import PrecisionSign
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey, AnySign
from inspectors.runtimes.topic import foretold

SET_BY_USER = (Standing.CONFIGURED, Standing.BUILT, Standing.REQUESTED)


class Floor(NamedTuple):
    """In `releases`, a `key` whose value matches `pattern` fails on the capabilities from `lowest` up to `least`."""

    sign: AnySign
    key: AnyKey
    pattern: str
    least: float
    releases: Span = Span()
    lowest: float = 0
    standings: tuple[Standing, ...] = ()
    """Where the value must come from. With none, the one in effect counts."""
    doubted: bool = False
    """It is worth a warning when the release is unknown."""


def predictor(*floors: Floor) -> Callable[[Deployment], Iterator[Symptom]]:
    def predict(deployment: Deployment) -> Iterator[Symptom]:
        if deployment.outcome is not Outcome.STARTED:
            for engine in deployment.engines:
                yield from _below(floors, engine.facts)
                if any(each.logged and each.sign.fails and not each.survived for each in deployment.symptoms):
                    yield from _named_too_old(floors, engine.facts)

    return predict


def named_gpu(facts: Facts) -> tuple[Fact, float] | None:
    """The GPU that the inputs only talk of, with its capability, if they show none and name just one generation."""
    named = {capability_of(str(fact)): fact for fact in facts.all(HostKey.NAMED_GPU)}
    if Key.CAPABILITY in facts or len(named) != 1:
        return None
    capability, fact = named.popitem()
    return (fact, capability) if capability else None


def _named_too_old(floors: tuple[Floor, ...], facts: Facts) -> Iterator[Symptom]:
    if named := named_gpu(facts):
        fact, capability = named
        assumed = Facts(facts, [Fact(Key.CAPABILITY, capability, Standing.ASSUMED, fact.evidence)])
        for each in _below(tuple(floor for floor in floors if floor.sign is PrecisionSign.GPU_TOO_OLD), assumed):
            details = {**each.details, "doubt": "gpu", "stated": "", "gpu": str(fact), "has": str(capability)}
            yield foretold(each.sign, fact.evidence, **details)


def _is_the_base_models(fact: Fact, facts: Facts) -> bool:
    """A type that is known only from a name says nothing of an AWQ or GPTQ release, which is often in float16."""
    names = f"{facts.text(Key.QUANTIZATION)} {facts.text(Key.MODEL_PATH)}".lower()
    return fact.key is Key.DTYPE and fact.standing is Standing.ASSUMED and bool(re.search("awq|gptq", names))


def _below(floors: tuple[Floor, ...], facts: Facts) -> Iterator[Symptom]:
    if not (capability := facts.number(Key.CAPABILITY)):
        return
    for floor in floors:
        fact = facts.get(floor.key, *floor.standings)
        applies = floor.releases.covers(facts.releases)
        if not fact or fact.standing is Standing.DEFAULT or not re.search(floor.pattern, str(fact), re.IGNORECASE):
            continue
        if _is_the_base_models(fact, facts):
            continue
        if floor.lowest <= capability < floor.least and (applies or (applies is None and floor.doubted)):
            details = {"least": str(floor.least), "method": str(fact), "since": floor.releases.since or ""}
            details |= {"before": floor.releases.before or "", "doubt": "" if applies else "release"}
            details["stated"] = "yes" if applies and fact.standing is not Standing.ASSUMED else ""
            yield foretold(floor.sign, fact.evidence, **details)
