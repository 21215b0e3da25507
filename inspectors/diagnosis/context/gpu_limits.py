"""Compares an engine with a rule's table of what fails on which generation of GPU."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, POSSIBLE, WARNING, Message, Subject
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey

ORIN = 8.7
"""Edge-LLM's checkpoints are quantised and exported on another machine, so any other GPU may be that one's."""


class GpuLimit(NamedTuple):
    """In `releases`, a `key` whose value matches `pattern` fails on the capabilities from `lowest` up to `below`."""

    runtime: str
    key: AnyKey = Key.CAPABILITY
    pattern: str = ""
    lowest: float = 0
    below: float = math.inf
    releases: Span = Span()
    only_if_set: bool = False
    """The value counts only where the user chose it, and not where the checkpoint declares it."""
    warns_without_version: bool = False


PAGED_FMHA = (GpuLimit("tensorrt-llm", Key.PAGED_FMHA, "^on$", below=7.5),)


class GpuMismatch(NamedTuple):
    severity: Severity
    certainty: Certainty
    evidence: list[Fact | None]
    limit: GpuLimit | None
    """None where only the log shows it."""

    @property
    def depends_on_version(self) -> bool:
        return self.severity is WARNING


def gpu_mismatch(subject: Subject, limits: Sequence[GpuLimit], *messages: Message) -> GpuMismatch | None:
    """Whether the log says one of these messages, or the engine's facts meet one of these limits."""
    gpu = subject.facts.get(Key.GPU_NAME)
    met = {limit: fact for limit in limits if (fact := _fact_that_meets(subject, limit))}
    in_release = [limit for limit in met if limit.releases.covers(subject.facts.releases)]
    limit = next(iter(in_release or met), None)
    evidence = [*met.values(), gpu]
    if subject.confirmed:
        is_logged = any(line.message in messages for line in subject.confirmed)
        return GpuMismatch(ERROR, CERTAIN, evidence, limit) if is_logged else None
    if not limit or subject.started:
        return None
    if not in_release:
        return GpuMismatch(WARNING, POSSIBLE, evidence, limit)
    return GpuMismatch(ERROR, LIKELY if met[limit].standing is Standing.ASSUMED else CERTAIN, evidence, limit)


def _fact_that_meets(subject: Subject, limit: GpuLimit) -> Fact | None:
    facts = subject.facts
    capability = facts.number(Key.CAPABILITY)
    if not (subject.runs(limit.runtime) and capability and limit.lowest <= capability < limit.below):
        return None
    is_in_release = limit.releases.covers(facts.releases)
    if is_in_release is False or (is_in_release is None and not limit.warns_without_version):
        return None
    standings = (Standing.CONFIGURED, Standing.BUILT, Standing.REQUESTED) if limit.only_if_set else ()
    fact = facts.get(limit.key, *standings)
    if not fact or fact.standing is Standing.DEFAULT or _is_type_of_base_model(fact, facts):
        return None
    return fact if re.search(limit.pattern, str(fact), re.IGNORECASE) else None


def _is_type_of_base_model(fact: Fact, facts: Facts) -> bool:
    """A type that is known only from a name says nothing of an AWQ or GPTQ release, which is often in float16."""
    names = f"{facts.text(Key.QUANTIZATION)} {facts.text(Key.MODEL_PATH)}".lower()
    return fact.key is Key.DTYPE and fact.standing is Standing.ASSUMED and bool(re.search("awq|gptq", names))
