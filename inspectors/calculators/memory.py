"""What each pipeline stage has for its KV pool, from whichever memory figure the inputs give."""

import struct

from inspectors.calculators.allowance import Allowance, Overhead, Place, estimate
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.gpus import find_gpu
from inspectors.calculators.job import Job
from inspectors.calculators.weights import max_experts, weights_of
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Step
from inspectors.facts.units import GIB, MIB, format_bytes, format_rough

WEIGHTS, OTHERS, SYSTEM = "Weights", "Other processes", "Operating system"


def allowances(job: Job) -> list[Allowance]:
    """Raises Unsizable."""
    facts, sizing, stages = job.facts, job.sizing, range(job.facts.count(Key.PP) or 1)
    given, free, total = (_figure(facts, key) for key in (Key.KV_BUDGET, Key.FREE_MEMORY, Key.TOTAL_MEMORY))
    if given:
        return [given for _ in stages]
    if not (free or total):
        raise Unsizable("The block count depends on the GPU, or on the memory that is free once the model is loaded.")
    fraction, margin = _fraction(job), sizing.margin(job)

    def with_parts(start: Allowance, loaded: list[Overhead], stage: int) -> Allowance:
        parts = tuple(part for part in (*loaded, *sizing.running(job, stage)) if part.bytes)
        return start._replace(fraction=fraction, parts=parts, margin=margin)

    if free and sizing.weights is Place.BEFORE:
        return [with_parts(free, [], stage) for stage in stages]
    if free and total:
        held = Overhead(WEIGHTS, total.total - free.total, sizing.weights, formula="free before − free after loading")
        return [with_parts(total._replace(slack=total.slack + free.slack), [held], stage) for stage in stages]
    weights, experts = weights_of(job), max_experts(job)
    inputs = facts.in_effect(Key.ENGINE_BYTES, Key.QUANTIZATION)
    found = []
    for stage in stages:
        size = weights.on(stage, experts)
        own = Overhead(
            WEIGHTS, size, sizing.weights, round(size * weights.uncertainty), f"from {weights.origin}", inputs
        )
        loaded = [own, *sizing.loaded(job, stage), *_others(job)]
        if free:  # the GPU is what is free and what is loaded, so an error in the latter all but cancels
            loaded = [
                part._replace(uncertainty=min(part.uncertainty, round(part.uncertainty * (1 - fraction)) + 1))
                for part in loaded
            ]
            total = free._replace(total=free.total + sum(part.bytes for part in loaded))
        assert total
        found.append(with_parts(total, loaded, stage))
    return found


def _figure(facts: Facts, key: Key) -> Allowance | None:
    fact = facts.get(key)
    return Allowance(fact.value, fact.slack) if fact and isinstance(fact.value, int) else None


def _fraction(job: Job) -> float:
    if not job.sizing.fraction_of:
        return 1
    fraction = job.facts.number(Key.FRACTION)
    if fraction is None or not 0 < fraction <= 1:
        raise Unsizable("The memory fraction is unknown, or not between 0 and 1.")
    # As a 32-bit float, 0.9 is a little less than 0.9.
    return float(struct.unpack("f", struct.pack("f", fraction))[0]) if job.sizing.float32_fraction else fraction


def _others(job: Job) -> list[Overhead]:
    facts, place = job.facts, job.sizing.others(job.facts)
    if (held := facts.count(Key.OTHER_MEMORY)) is not None:
        return [Overhead(OTHERS, held, place, formula="as given", inputs=facts.in_effect(Key.OTHER_MEMORY))]
    gpu = find_gpu(facts.text(Key.GPU_NAME) or "")
    if gpu and gpu.unified:
        return [estimate(SYSTEM, GIB + 0.03 * gpu.usable_bytes, place, "shares this memory; a rough allowance", 0.7)]
    return []


def memory_steps(job: Job, allowance: Allowance) -> list[Step]:
    facts = job.facts
    if Key.KV_BUDGET in facts:
        return []
    is_limit = allowance.margin is not None and allowance.bytes() < allowance.share()
    steps = []
    for part in allowance.parts:
        formula = part.formula
        if part.place is Place.OUTSIDE and not is_limit:
            formula += ", outside the fraction"
        is_rough = part.uncertainty > MIB and part.name != WEIGHTS
        size = format_rough(part.bytes) if is_rough else format_bytes(part.bytes)
        steps.append(Step(part.name, formula, size, part.inputs))
    is_free = Key.FREE_MEMORY in facts and job.sizing.weights is Place.BEFORE
    formula = format_bytes(allowance.total) + (" free" if is_free else " on the GPU")
    if before := allowance.sum(Place.BEFORE):
        formula = f"({formula} − {format_bytes(before)} in use)"
    if job.sizing.fraction_of:
        formula += f" × fraction {facts.get(Key.FRACTION)}"
    if inside := [part.name for part in allowance.parts if part.place is Place.INSIDE]:
        names = ", ".join(name if name[1].isupper() else name.lower() for name in inside)
        formula += f" − {format_bytes(allowance.sum(Place.INSIDE))} ({names})"
    if is_limit:
        formula = (
            f"{format_bytes(allowance.unused())} left after all of these − a margin of {format_bytes(allowance.margin)}"
        )
    inputs = facts.in_effect(Key.FREE_MEMORY if is_free else Key.TOTAL_MEMORY, Key.FRACTION)
    return [*steps, Step("Memory for the pool", formula, format_bytes(allowance.bytes()), inputs)]
