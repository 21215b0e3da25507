"""A failed allocation, the shape of its advice, and the clauses that several phases share."""

from typing import NamedTuple

from inspectors.diagnosis.context.memory.allocation import Allocation
from inspectors.diagnosis.context.memory.budget import (
    covers_weights,
    has_fixed_pool,
    hundredths,
    patch,
    with_value,
)
from inspectors.diagnosis.context.memory.weights import weights_per_gpu
from inspectors.diagnosis.edits import Edit, remove
from inspectors.diagnosis.rule import Message, Subject
from inspectors.facts.fact import Evidence, Fact
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import GIB

RAN_OUT = "The GPU ran out of memory"


class Remedy(NamedTuple):
    title: str
    explanation: str
    fix: str
    evidence: tuple[Fact | Evidence | None, ...] = ()
    edit: Edit | None = None


class Failure(NamedTuple):
    subject: Subject
    allocation: Allocation
    capacity: int | None
    work: list[Message]


def smaller_pool(failure: Failure) -> tuple[str, Edit | None]:
    """A clause that begins with its verb."""
    subject, facts = failure.subject, failure.subject.facts
    for key in (Key.FORCED_BYTES, Key.FORCED_BLOCKS):
        if forced := facts.stated(key):
            return f"Lower or remove {with_value(subject, key)}, which is not checked against memory", remove(forced)
    if has_fixed_pool(subject):
        return f"Rebuild with a lower {with_value(subject, Key.MAX_SEQ_LEN)}", None
    fraction = facts.number(Key.FRACTION)
    if not fraction or not (facts.stated(Key.FRACTION) or (facts.version and Key.SETTINGS_FILE in facts)):
        return f"Lower {subject.spell(Key.FRACTION)} by about 0.1", None
    step = max(0.05, ((failure.allocation.tried or 0) + GIB) / failure.capacity if failure.capacity else 0.1)
    lower = min(hundredths(fraction - (step if covers_weights(subject) else max(step, 0.2))), 0.9)
    load = weights_per_gpu(subject) if covers_weights(subject) else None
    floor = load.bytes / failure.capacity + 0.04 if load and failure.capacity else 0.1
    if lower < floor:
        return f"Lower {with_value(subject, Key.FRACTION)} a little, as far as the weights allow", None
    return f"Lower {subject.spell(Key.FRACTION)} from {fraction:g} to {lower:g}", patch(subject, Key.FRACTION, lower)


def media_limits(subject: Subject) -> str:
    limit = f" with {subject.spell(MemoryKey.MEDIA_LIMIT)}" * subject.can_spell(MemoryKey.MEDIA_LIMIT)
    return f"allow fewer images and videos in a prompt{limit}, and cap their resolution (max_pixels)"
