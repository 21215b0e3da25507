"""Where no layout fits: why, and each single change that would make one fit."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.gpus import find_gpu, known_gpus
from inspectors.calculators.quantisation import family_of
from inspectors.deployments.calculations import with_defaults
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.results.planning import FitSuggestion
from inspectors.facts.units import format_bytes, format_estimate, plural
from inspectors.planning.layout_search import FP8_CAPABILITY, Search, Trial, Workload
from inspectors.planning.layouts import MAX_GPUS
from inspectors.planning.settings import chosen

MAX_FRACTION = 0.95
LENGTH_STEP = 256
_COMMON_GPUS = ("L4", "L40S", "A100-80GB", "H100-80GB", "H200", "B200", "B300", "Jetson-AGX-Orin-64GB", "Jetson-Thor")

# The size of a change to a number is the ratio of its two values, so halving is 2. These sizes are on the same scale.
_SIZE_OF_FRACTION, _SIZE_OF_FP8, _SIZE_OF_INT4, _SIZE_OF_ANOTHER_GPU = 1.05, 1.5, 2.5, 2


def why_nothing_fits(search: Search) -> str:
    workload, nearest = search.workload, search.nearest
    if nearest and nearest.budget.blocks and nearest.budget.sequences_that_fit:
        cache = " with an FP8 cache" if nearest.lossy else ""
        best = f"The best layout, {nearest.job.layout.label}{cache},"
        in_one_pool = nearest.budget.sequences_that_fit
        in_all_pools = in_one_pool * nearest.pools
        if (spare := sum(nearest.budget.spare_range or ()) // 2) < 0:
            return f"{best} is about {format_bytes(-spare)} short on each GPU."
        if in_all_pools >= workload.sequences:
            pools = plural(nearest.pools, "KV pool")
            return f"{best} has {pools}, and one holds only {format_estimate(in_one_pool)} sequences."
        return f"{best} holds about {format_estimate(in_all_pools)} such sequences."
    if search.problems and not nearest:
        return f"{search.problems[-1]}."
    verb = "has" if workload.gpus == 1 else "have"
    total = f"{plural(workload.gpus, 'GPU')} {verb} {format_bytes(workload.gpus * search.memory)}"
    return f"The weights take {format_bytes(search.weights)}, and {total}: no layout leaves room for a KV cache."


def _first_fit(workload: Workload) -> Trial | None:
    with suppress(Unsizable):
        return next(Search(workload).fitting(), None)
    return None


def _with(workload: Workload, changes: Mapping[Key, object]) -> Workload:
    return workload._replace(facts=Facts(workload.facts, chosen(changes)))


def _largest(values: Sequence[int], change: Callable[[int], Workload]) -> int | None:
    """The largest of the ascending values that fits."""
    if not values or not _first_fit(change(values[0])):
        return None
    first_too_large = bisect_left(values, True, lo=1, key=lambda value: _first_fit(change(value)) is None)
    return values[first_too_large - 1]


class _Candidate(NamedTuple):
    size: float
    """How large a change it is. The smallest is offered first."""
    setting: str
    value: int | str
    summary: str
    workload: Workload


def _candidates(workload: Workload, context: int | None) -> Iterator[_Candidate]:
    """`context` is the model's context length, if the workload's sequences are longer than that."""
    lengths = list(range(LENGTH_STEP, context or workload.length, LENGTH_STEP))
    if context:
        lengths.append(context)
    if length := _largest(lengths, lambda value: workload._replace(length=value)):
        summary = f"shorten the sequences to {length:,} tokens"
        yield _Candidate(workload.length / length, "max_len", length, summary, workload._replace(length=length))
    if context:
        return
    if count := _largest(range(1, workload.sequences), lambda value: workload._replace(sequences=value)):
        summary = f"serve {plural(count, 'sequence')} at once"
        yield _Candidate(workload.sequences / count, "max_seqs", count, summary, workload._replace(sequences=count))

    more = sorted({*range(2, 9, 2), *range(16, 65, 8), *(2**power for power in range(MAX_GPUS.bit_length()))})
    if gpus := next((n for n in more if n > workload.gpus and _first_fit(workload._replace(gpus=n))), None):
        yield _Candidate(gpus / workload.gpus, "gpus", gpus, f"use {gpus} GPUs", workload._replace(gpus=gpus))

    facts = with_defaults(workload.facts, workload.runtime)
    if (facts.number(Key.FRACTION) or 1) < MAX_FRACTION:
        summary, changed = f"raise the memory fraction to {MAX_FRACTION}", _with(workload, {Key.FRACTION: MAX_FRACTION})
        yield _Candidate(_SIZE_OF_FRACTION, "fraction", str(MAX_FRACTION), summary, changed)
    family = family_of(facts.text(Key.QUANTIZATION) or "none")
    if family == "none" and (facts.number(Key.CAPABILITY) or FP8_CAPABILITY) >= FP8_CAPABILITY:
        changed = _with(workload, {Key.QUANTIZATION: "fp8"})
        yield _Candidate(_SIZE_OF_FP8, "quantization", "fp8", "use FP8 weights", changed)
    if family in ("none", "fp8", "fp8-block", "int8"):
        changed = _with(workload, {Key.QUANTIZATION: "awq"})
        yield _Candidate(_SIZE_OF_INT4, "quantization", "awq", "use 4-bit weights", changed)

    memory, own = facts.count(Key.TOTAL_MEMORY) or 1, find_gpu(facts.text(Key.GPU_NAME) or "")
    larger = [
        gpu for gpu in known_gpus() if gpu.usable_bytes > memory * 1.1 and gpu.unified == bool(own and own.unified)
    ]
    for gpu in sorted(larger, key=lambda gpu: gpu.usable_bytes):
        other = _with(workload._replace(facts=workload.facts.without(Key.TOTAL_MEMORY)), {Key.GPU_NAME: gpu.name})
        if gpu.name in _COMMON_GPUS and gpu.capability >= min(own.capability if own else 8, 9) and _first_fit(other):
            summary = f"use a larger GPU, such as the {gpu.name}"
            yield _Candidate(_SIZE_OF_ANOTHER_GPU * gpu.usable_bytes / memory, "gpu", gpu.name, summary, other)
            break


def smallest_changes(workload: Workload, context: int | None) -> list[FitSuggestion]:
    changes = []
    for _, setting, value, summary, changed in sorted(_candidates(workload, context), key=lambda each: each.size):
        with suppress(Unsizable):
            if best := min(Search(changed).fitting(), key=lambda trial: trial.rank(changed.gpus), default=None):
                cache = ", FP8 cache" if best.lossy else ""
                changes.append(FitSuggestion(setting, value, summary, best.job.layout.label + cache))
    return changes
