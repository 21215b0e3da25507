"""Which tensor-parallel size to propose in place of one that does not work."""

from typing import NamedTuple

from inspectors.diagnosis.context.memory.hardware import gpu_memory, ranks, usable_gpus, weights_are_plain
from inspectors.diagnosis.context.memory.weights import ROOMY, weights_with
from inspectors.diagnosis.rule import Subject
from inspectors.facts.keys import Key
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.units import format_rough

MAX_SIZES_NAMED = 4


class TpChoice(NamedTuple):
    near: list[str]
    """The sizes to name in the fix."""
    best: int | None
    """None when no size is both within the GPUs at hand and large enough for the weights."""
    note: str = ""


def choose_tp(subject: Subject, valid: list[int], now: int) -> TpChoice:
    """Proposes the next size up if that many GPUs are visible or the weights need them, and else the next down."""
    if not now:
        return TpChoice([str(size) for size in valid[:MAX_SIZES_NAMED]], None)
    facts, memory = subject.facts, gpu_memory(subject)
    visible = facts.count(ContainerKey.VISIBLE_GPUS) or len(usable_gpus(subject))
    max_tp = visible * (facts.count(Key.TP) or 1) // ranks(facts)
    room = ROOMY * memory.value if memory and isinstance(memory.value, int) else None
    can_weigh = subject.engine and Key.LAYERS in facts and weights_are_plain(subject)
    weights = {size: weights_with(subject, Key.TP, size) if can_weigh else None for size in valid}
    fitting = [size for size in valid if not room or (weights[size] or 0) <= room]

    lower = max((size for size in valid if size < now), default=None)
    higher = min((size for size in fitting if size > now), default=None)
    if higher and higher <= max_tp:
        near = [str(size) for size in (lower, higher) if size in fitting]
        return TpChoice(near, higher, f"{visible} GPUs are visible. ")
    load = weights[lower] if lower else None
    note = f"At {lower}, the weights take {format_rough(load)} on each GPU" if load else ""
    if lower and lower not in fitting:
        best = higher if not visible else None
        return TpChoice([str(higher or lower)], best, f"{note}, which leaves too little for a cache. ")
    return TpChoice([str(size) for size in (lower, higher) if size], lower, f"{note}. " if note else "")
