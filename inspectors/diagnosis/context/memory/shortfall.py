"""Why a runtime found no memory for its KV cache, from the figures in its log."""

from inspectors.diagnosis.context.memory.allocation import size_in
from inspectors.diagnosis.context.memory.budget import (
    HIGHEST_FRACTION,
    SHARE_OF_WHOLE_GPU,
    covers_weights,
    hundredths,
    patch,
    with_value,
)
from inspectors.diagnosis.context.memory.hardware import also_in_use, busiest, gpu_memory, holders, name_holders
from inspectors.diagnosis.context.memory.remedy import Remedy, media_limits
from inspectors.diagnosis.context.memory.sharing import counts_others, neighbours
from inspectors.diagnosis.context.memory.weights import ROOMY, ways_to_fit, weights_per_gpu
from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.memory import NEGATIVE_BUDGET
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.units import GIB, format_bytes, listed, parse_number

_ROOM = 0.03
"""Of the GPU, for a first useful cache."""


def charged_for_others(subject: Subject) -> Remedy | None:
    """For a server whose fraction must cover its neighbours too, where the inputs show one."""
    gpu, peers, fraction = busiest(subject), neighbours(subject), subject.facts.number(Key.FRACTION)
    held = (gpu.used_bytes or 0) / gpu.total_bytes if gpu and gpu.total_bytes else 0
    shares = [peer.share or 0 for peer in peers]
    # Where the release is unknown, a neighbour that alone fills the share is the sign of this accounting.
    unsure = subject.has(SHARE_OF_WHOLE_GPU) and not subject.facts.version and fraction and fraction < 0.6
    if not (counts_others(subject) or unsure) or (held := held or max(shares, default=0)) < 0.08:
        return None
    name, own = subject.spell(Key.FRACTION), subject.facts.stated(Key.FRACTION)
    both = hundredths(held + (fraction or 1))
    fix = "Stop the other process, or pick a free GPU with CUDA_VISIBLE_DEVICES."
    if own and held < 0.85:
        both = min(both, HIGHEST_FRACTION)
        fix = f"Raise this server's {name} to {both:g}, to cover both. Or give it a GPU of its own."
    amount = format_bytes(gpu.used_bytes) if gpu else f"{held:.0%} of the GPU"
    return Remedy(
        f"Another process on the same GPU holds {amount}, which is counted against this server's fraction of "
        f"{subject.facts.get(Key.FRACTION)}",
        f"{subject.runtime} takes everything in use on the GPU out of its own share, which leaves too little for the "
        "KV "
        f"cache.{name_holders(holders(subject, gpu))}",
        fix,
        (gpu.evidence if gpu else peers[0].evidence, own),
        patch(subject, Key.FRACTION, both) if own and held < 0.85 else None,
    )


def explain(subject: Subject, seen: list[Symptom]) -> Remedy:
    if remedy := charged_for_others(subject):
        return remedy
    remedy = _from_figures(subject, seen)
    return remedy._replace(explanation=remedy.explanation + also_in_use(subject))


def _from_figures(subject: Subject, seen: list[Symptom]) -> Remedy:
    facts, gpu, load = subject.facts, gpu_memory(subject), weights_per_gpu(subject)
    total = gpu.value if gpu and isinstance(gpu.value, int) else None
    negative = next(iter(subject.symptoms(NEGATIVE_BUDGET)), None)
    short, name, own = size_in(negative, "short"), subject.spell(Key.FRACTION), facts.stated(Key.FRACTION)
    fraction = facts.number(Key.FRACTION) if own or (facts.version and Key.SETTINGS_FILE in facts) else None

    least = next((parse_number(each.details["least"]) for each in seen if "least" in each.details), None)
    if least is None and total and covers_weights(subject):
        if fraction and short:
            least = fraction + short / total
        elif free := facts.count(Key.FREE_MEMORY):
            least = 1 - free / total
        elif load and fraction and load.bytes / total > fraction - 0.05:
            least = (load.bytes + GIB) / total
    if least and fraction and least < fraction:
        least = None

    size = f" ({format_bytes(load.bytes)})" if load else ""
    within = f" within {name} {fraction:g}" if fraction and covers_weights(subject) else ""
    title = (
        f"The weights{size}{' and the peak activations' * (Key.FREE_MEMORY not in facts)} leave no memory for the KV "
        f"cache{within}"
    )
    explanation = "The cache gets only what the model leaves of the server's share"
    explanation += f" of {format_bytes(total)}" * bool(total) + f", and that is {format_bytes(short)} short" * bool(
        short
    )
    evidence = (negative.evidence if negative else None, facts.get(Key.ENGINE_BYTES), own, gpu)
    keys = (Key.MAX_SEQ_LEN, Key.MAX_BATCHED_TOKENS, Key.MAX_BATCH_SIZE)
    limits = f"lower {listed([with_value(subject, key) for key in keys], 'or')} to cut the activations"
    limits += f", or {media_limits(subject)}" * (Key.ENCODER_PARAMETERS in facts)
    if (peak := size_in(negative, "peak")) and short and peak > 1.5 * short + 2 * GIB:
        explanation += f". The profiling run's activations alone take {format_bytes(peak)}"
        higher_too = f" Or raise {name} above {least:.2f}." if least and least < HIGHEST_FRACTION else ""
        return Remedy(title, f"{explanation}.", f"{limits[0].upper()}{limits[1:]}.{higher_too}", evidence)

    if least and least < HIGHEST_FRACTION - 0.02:
        enough = min(max(hundredths(least + _ROOM, up=True), 0.85 * (not neighbours(subject))), HIGHEST_FRACTION)
        other_ways = (
            "quantise, or use more GPUs" if Key.FREE_MEMORY in facts else f"quantise, use more GPUs, or {limits}"
        )
        fix = f"Raise {name} to {enough:g}; only what is above {least:.3g} is KV cache. Or {other_ways}."
        return Remedy(title, f"{explanation}.", fix, evidence, patch(subject, Key.FRACTION, enough))
    just = hundredths((least or 0.94) + 0.01, up=True)
    barely = f" Raising {name} to {just:g} may just do, with a short context." * ((fraction or 0) < just < 0.99)
    if load and total and load.bytes > ROOMY * total:
        fix, edit = ways_to_fit(subject, total)
        return Remedy(title, f"{explanation}. The model is too large for this GPU.", fix + barely, evidence, edit)
    spread = f"Otherwise quantise the weights, or use more GPUs ({subject.spell(Key.TP)})."
    if least or (fraction or 0) >= HIGHEST_FRACTION:
        return Remedy(title, f"{explanation}.", f"{limits[0].upper()}{limits[1:]}.{barely} {spread}", evidence)
    higher = 0.9 if (fraction or 0.9) < 0.85 else HIGHEST_FRACTION
    others = " Other processes on the GPU count against it too." * (counts_others(subject) or not facts.version)
    fix = f"Raise {name} towards {higher:g}, or {limits}. {spread}"
    return Remedy(
        title, f"{explanation}.{others}", fix, evidence, patch(subject, Key.FRACTION, higher if own else None)
    )
