"""The weights against one GPU, and the ways to make them fit."""

from contextlib import suppress
from typing import NamedTuple

from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.layout_checks import layout_problem
from inspectors.calculators.weights import fullest_weights, weights_of
from inspectors.diagnosis.context.memory.budget import is_built, patch
from inspectors.diagnosis.context.memory.hardware import layout_is_known, ranks, usable_gpus, weights_are_plain
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import Subject
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import format_rough, listed, upper_first
from inspectors.facts.vocabulary import AnyKey

ROOMY = 0.8
"""Weights up to this share of a GPU leave room for a cache."""


class WeightSize(NamedTuple):
    bytes: int
    least: int
    """The low end, where the size is an estimate."""


def weights_per_gpu(subject: Subject) -> WeightSize | None:
    facts = subject.facts
    if logged := facts.count(Key.ENGINE_BYTES):
        return WeightSize(logged, logged)
    if weights_are_plain(subject) and layout_is_known(subject):
        with suppress(Unsizable):
            job = subject.job()
            if layout_problem(job):
                return None
            size = fullest_weights(job)
            return WeightSize(size, round(size * (1 - 2 * weights_of(job).uncertainty)))
    return None


def weights_with(subject: Subject, key: AnyKey, value: object) -> int | None:
    """The weights on one GPU with one setting changed. None where that cannot be sized, or does not split."""
    job = subject.job(Fact.read(key, value, Standing.CHOSEN, Evidence("settings", None, str(value))))
    job.facts = Facts(job.facts.without(Key.ENGINE_BYTES))
    with suppress(Unsizable):
        return None if layout_problem(job) else fullest_weights(job)
    return None


def _wider(subject: Subject, capacity: int) -> int | None:
    """The smallest tensor parallel size that leaves room."""
    now, load = subject.facts.count(Key.TP) or 1, weights_per_gpu(subject)
    if not load:
        return None
    for tp in (size for size in (2, 4, 8, 16, 32) if size > now):
        size = weights_with(subject, Key.TP, tp) if Key.LAYERS in subject.facts else load.bytes * now // tp
        if size and size <= ROOMY * capacity:
            return tp
    return None


def ways_to_fit(subject: Subject, capacity: int | None) -> tuple[str, Edit | None]:
    facts, name = subject.facts, subject.spell(Key.TP)
    if facts.text(Key.DTYPE) == "float32" and facts.get(Key.DTYPE, Standing.CONFIGURED):
        fix = f"Set {subject.spell(Key.DTYPE)} to float16, which halves the weights."
        return fix, patch(subject, Key.DTYPE, "float16")

    tp = _wider(subject, capacity) if capacity else None
    now, gpus = facts.count(Key.TP) or 1, len(usable_gpus(subject))
    rebuild = " The engine must be converted and built again." if is_built(subject) else ""

    quantise = _quantise(subject, capacity)
    others = [quantise, "serve a smaller model"] if quantise else ["serve a smaller model"]
    if subject.can_spell(MemoryKey.OFFLOAD):
        others.append(f"offload with {subject.spell(MemoryKey.OFFLOAD)}, which is slow")

    if tp and gpus >= ranks(facts) // now * tp:
        fix = f"Set {name} to {tp}: {gpus} GPUs are available, and the server uses {ranks(facts)}."
        return f"{fix} Or {listed(others, 'or')}.{rebuild}", patch(subject, Key.TP, tp)
    spread = f"split the model over more GPUs with {name}" + (f" {tp}" if tp else "")
    fix = listed([*others[:-1], spread, others[-1]] if quantise else [spread, *others], "or")
    return f"{upper_first(fix)}.{rebuild}", None


def _quantise(subject: Subject, capacity: int | None) -> str | None:
    """A clause. None where the weights are quantised already, or would be too large even so."""
    if Key.QUANTIZATION in subject.facts:
        return None
    action, how = "use a quantised checkpoint", "4-bit AWQ or GPTQ"
    if subject.can_spell(MemoryKey.QUANTISE_ON_LOAD):
        action, how = "quantise the weights", subject.spell(MemoryKey.QUANTISE_ON_LOAD)
    if not (size := weights_with(subject, Key.QUANTIZATION, "int4")):
        return f"{action} ({how})"
    if capacity and size <= ROOMY * capacity:
        return f"{action} ({how} takes {format_rough(size)}, at some cost in accuracy)"
    return None
