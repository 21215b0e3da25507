"""The weights against one GPU, and the ways to make them fit."""

from contextlib import suppress
from typing import NamedTuple

from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.layout_checks import layout_problem
from inspectors.calculators.weights import fullest_weights, weights_of
from inspectors.diagnosis.context.memory.budget import is_built, patch
from inspectors.diagnosis.context.memory.hardware import layout_is_known, listed_gpus, ranks, weights_are_plain
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import Subject
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import format_rough, listed
from inspectors.facts.vocabulary import AnyKey

ROOMY = 0.8
"""Weights up to this share of a GPU leave room for a cache."""


class Load(NamedTuple):
    bytes: int
    least: int


def weights_per_gpu(subject: Subject) -> Load | None:
    facts = subject.facts
    if logged := facts.count(Key.ENGINE_BYTES):
        return Load(logged, logged)
    if weights_are_plain(subject) and layout_is_known(subject):
        with suppress(Unsizable):
            job = subject.job()
            if layout_problem(job):
                return None
            size = fullest_weights(job)
            return Load(size, round(size * (1 - 2 * weights_of(job).doubt)))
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
    for tp in (size for size in (2, 4, 8, 16, 32) if size > now and load):
        size = weights_with(subject, Key.TP, tp) if Key.LAYERS in subject.facts else load and load.bytes * now // tp
        if size and size <= ROOMY * capacity:
            return tp
    return None


def ways_to_fit(subject: Subject, capacity: int | None) -> tuple[str, Edit | None]:
    facts, name = subject.facts, subject.spell(Key.TP)
    tp, now, gpus = _wider(subject, capacity) if capacity else None, facts.count(Key.TP) or 1, len(listed_gpus(subject))
    rebuild = " The engine must be converted and built again." * is_built(subject)
    if facts.text(Key.DTYPE) == "float32" and facts.get(Key.DTYPE, Standing.CONFIGURED):
        return f"Set {subject.spell(Key.DTYPE)} to float16, which halves the weights.", patch(
            subject, Key.DTYPE, "float16"
        )

    small = weights_with(subject, Key.QUANTIZATION, "int4") if Key.QUANTIZATION not in facts else None
    quantise = "use a quantised checkpoint (4-bit AWQ or GPTQ"
    if subject.can_spell(MemoryKey.QUANTISE_ON_LOAD):
        quantise = f"quantise the weights ({subject.spell(MemoryKey.QUANTISE_ON_LOAD)}"
    if small and capacity and small <= ROOMY * capacity:
        quantise += f" takes {format_rough(small)}, at some cost in accuracy)"
    else:
        quantise = "" if small or Key.QUANTIZATION in facts else f"{quantise})"
    offload = subject.can_spell(MemoryKey.OFFLOAD) and f"offload with {subject.spell(MemoryKey.OFFLOAD)}, which is slow"
    others = [way for way in (quantise, "serve a smaller model", offload) if way]

    if tp and gpus >= ranks(facts) // now * tp:
        fix = f"Set {name} to {tp}: {gpus} GPUs are at hand, and it uses {ranks(facts)}. Or {listed(others, 'or')}."
        return fix + rebuild, patch(subject, Key.TP, tp)
    spread = f"split the model over more GPUs with {name}" + (f" {tp}" if tp else "")
    fix = listed([*others[:-1], spread, others[-1]] if quantise else [spread, *others], "or")
    return f"{fix[0].upper()}{fix[1:]}.{rebuild}", None
