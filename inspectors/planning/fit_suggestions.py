"""Where no layout fits: why, and each single change that would make one fit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.gpus import find_gpu, known_gpus
from inspectors.calculators.quantisation import family_of
from inspectors.deployments.calculations import with_defaults
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.results.planning import FitSuggestion
from inspectors.facts.units import format_bytes, plural
from inspectors.planning.layout_search import Search, Trial, Workload
from inspectors.planning.layouts import MAX_GPUS
from inspectors.planning.settings import chosen

MAX_FRACTION = 0.95
LENGTH_STEP = 256
_COMMON_GPUS = ("L4", "L40S", "A100-80GB", "H100-80GB", "H200", "B200", "B300", "Jetson-AGX-Orin-64GB", "Jetson-Thor")

# How large a change counts as. A number's is the ratio of the two values, so these stand beside a halving, at 2.
_SIZE_OF_FRACTION, _SIZE_OF_FP8, _SIZE_OF_INT4, _SIZE_OF_ANOTHER_GPU = 1.05, 1.5, 2.5, 2


def why_nothing_fits(search: Search) -> str:
    workload, nearest = search.workload, search.nearest
    if nearest and (held := (nearest.budget.sequences_that_fit or 0) * nearest.pools) and nearest.budget.blocks:
        best = f"The best layout, {nearest.job.layout.label}{' with an FP8 cache' * nearest.lossy},"
        if (spare := sum(nearest.budget.spare_range or ()) // 2) < 0:
            return f"{best} is about {format_bytes(-spare)} short on each GPU."
        if held >= workload.sequences:
            return (
                f"{best} has {plural(nearest.pools, 'KV pool')}, and one holds only {held / nearest.pools:,.1f} "
                "sequences."
            )
        return f"{best} holds about {held:,.1f} such sequences."
    if search.problems and not nearest:
        return f"{search.problems[-1]}."
    total = (
        f"{plural(workload.gpus, 'GPU')} {'has' if workload.gpus == 1 else 'have'} "
        f"{format_bytes(workload.gpus * search.memory)}"
    )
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
    low, high = 0, len(values) - 1
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if _first_fit(change(values[middle])) else (low, middle - 1)
    return values[low]


def _candidates(workload: Workload, longest: int | None) -> Iterator[tuple[float, str, int | str, str, Workload]]:
    """Each change's size, setting, value and summary. `longest` is the context, where the length is above it."""
    lengths = [*range(LENGTH_STEP, longest or workload.length, LENGTH_STEP), *filter(None, [longest])]
    if length := _largest(lengths, lambda value: workload._replace(length=value)):
        summary = f"shorten the sequences to {length:,} tokens"
        yield workload.length / length, "max_len", length, summary, workload._replace(length=length)
    if longest:
        return
    if count := _largest(range(1, workload.sequences), lambda value: workload._replace(sequences=value)):
        summary = f"serve {plural(count, 'sequence')} at once"
        yield workload.sequences / count, "max_seqs", count, summary, workload._replace(sequences=count)

    more = sorted({*range(2, 9, 2), *range(16, 65, 8), *(2**power for power in range(MAX_GPUS.bit_length()))})
    if gpus := next((n for n in more if n > workload.gpus and _first_fit(workload._replace(gpus=n))), None):
        yield gpus / workload.gpus, "gpus", gpus, f"use {gpus} GPUs", workload._replace(gpus=gpus)

    facts = with_defaults(workload.facts, workload.runtime)
    if (facts.number(Key.FRACTION) or 1) < MAX_FRACTION:
        summary = f"raise the memory fraction to {MAX_FRACTION}"
        yield (
            _SIZE_OF_FRACTION,
            "fraction",
            str(MAX_FRACTION),
            summary,
            _with(workload, {Key.FRACTION: MAX_FRACTION}),
        )
    family = family_of(facts.text(Key.QUANTIZATION) or "none")
    if family == "none" and (facts.number(Key.CAPABILITY) or 9) >= 8.9:
        yield _SIZE_OF_FP8, "quantization", "fp8", "use FP8 weights", _with(workload, {Key.QUANTIZATION: "fp8"})
    if family in ("none", "fp8", "fp8-block", "int8"):
        yield _SIZE_OF_INT4, "quantization", "awq", "use 4-bit weights", _with(workload, {Key.QUANTIZATION: "awq"})

    memory, own = facts.count(Key.TOTAL_MEMORY) or 1, find_gpu(facts.text(Key.GPU_NAME) or "")
    larger = [
        gpu for gpu in known_gpus() if gpu.usable_bytes > memory * 1.1 and gpu.unified == bool(own and own.unified)
    ]
    for gpu in sorted(larger, key=lambda gpu: gpu.usable_bytes):
        other = _with(workload._replace(facts=workload.facts.without(Key.TOTAL_MEMORY)), {Key.GPU_NAME: gpu.name})
        if gpu.name in _COMMON_GPUS and gpu.capability >= min(own.capability if own else 8, 9) and _first_fit(other):
            summary = f"use a larger GPU, such as the {gpu.name}"
            yield _SIZE_OF_ANOTHER_GPU * gpu.usable_bytes / memory, "gpu", gpu.name, summary, other
            break


def smallest_changes(workload: Workload, longest: int | None) -> list[FitSuggestion]:
    changes = []
    for _, setting, value, summary, changed in sorted(_candidates(workload, longest), key=lambda item: item[0]):
        with suppress(Unsizable):
            if best := min(Search(changed).fitting(), key=lambda trial: trial.rank(changed.gpus), default=None):
                changes.append(
                    FitSuggestion(setting, value, summary, best.job.layout.label + ", FP8 cache" * best.lossy)
                )
    return changes
