"""The words and the fix for a KV pool that cannot hold one sequence."""

from typing import NamedTuple

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.memory.budget import (
    HIGHEST_FRACTION,
    built_overheads,
    covers_weights,
    hundredths,
    is_built,
    patch,
    round_length,
    with_value,
)
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import Subject
from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import KvBudget
from inspectors.facts.symptom import Symptom
from inspectors.facts.units import GIB, format_bytes, parse_size
from inspectors.facts.versions import Span

FORCED_POOL_UNCHECKED = {"vllm": Span(before="0.21")}

LOW_FRACTION = 0.85
SHORTEST_USEFUL = 1024


class Shortage(NamedTuple):
    kv: KvBudget | None
    holds: int | None
    length: int | None
    estimated: bool
    stops: bool


def remedy(
    subject: Subject, shortage: Shortage, seen: list[Symptom]
) -> tuple[str, str, str, tuple[Fact | Evidence | None, ...], Edit | None]:
    """The title, the explanation, the fix, further evidence and the patch."""
    facts, holds, length = subject.facts, shortage.holds, shortage.length
    title = "The KV cache cannot hold one sequence of the longest length"
    if holds:
        one = f"one sequence of {length:,}" if length and length > holds else "the longest sequence"
        title = f"The KV cache holds {'about ' * shortage.estimated}{holds:,} tokens, less than {one}"
    effect = "refuses to start" if shortage.stops else "refuses requests that are longer than the pool"
    if facts.stated(Key.FORCED_BLOCKS) and not seen and _forced_pool_is_unchecked(subject):
        effect = "starts, and a longer request waits for ever"
    explanation = f"A sequence needs blocks for its prompt and all its output, so {subject.runtime} {effect}."
    missing = None
    if sizes := next((each.details for each in seen if "needed" in each.details), None):
        needed, available = (parse_size(sizes[name]).bytes for name in ("needed", "available"))
        explanation += f" It needs {format_bytes(needed)}, and the model leaves {format_bytes(available)}."
        missing = needed - available
    elif holds and length and shortage.kv and shortage.kv.bytes_per_token:
        missing = (length - holds) * shortage.kv.bytes_per_token
    if Key.SETTINGS_FILE in facts and not facts.get(Key.MAX_SEQ_LEN, Standing.CONFIGURED) and covers_weights(subject):
        explanation += " No length is set, so it is the model's whole context."

    if shortage.estimated and holds and subject.deployment.kinds:
        explanation += " The pool is an estimate, so the length to set is taken from its low end."

    shorter, shorten = _shorter(subject, shortage)
    for key in (Key.FORCED_BYTES, Key.FORCED_BLOCKS, Key.MAX_KV_TOKENS):
        if (own := facts.stated(key)) and (key is not Key.MAX_KV_TOKENS or (facts.count(key) or 0) < (length or 0)):
            if key is Key.MAX_KV_TOKENS:
                fix = f"Raise {subject.spell(key)} to {length:,} or more, or remove it."
            else:
                fix = f"Raise or remove {with_value(subject, key)}, which sets the pool's size. Or {shorter}."
            return title, explanation, fix, (own,), edits.remove(facts.get(key, Standing.CONFIGURED))

    if subject.deployment.kinds and seen:
        from inspectors.diagnosis.context.memory.shortfall import (
            charged_for_others,  # the calculators' commands never get here
        )

        if shared := charged_for_others(subject):
            return title, f"{shared.title}.", f"{shared.fix} Or {shorter}.", shared.evidence, shared.edit
    fraction, name = facts.number(Key.FRACTION) or 1, subject.spell(Key.FRACTION)
    total = facts.count(Key.TOTAL_MEMORY) if covers_weights(subject) else None
    enough = hundredths(fraction + (missing + GIB / 2) / total, up=True) if missing and total else None
    low = facts.stated(Key.FRACTION) and fraction < LOW_FRACTION
    if low and (enough or 0) <= HIGHEST_FRACTION:
        higher = enough or 0.9
        fix = f"Raise {name} from {fraction:g} to {higher:g}, if the GPU has that free. Or {shorter}."
        sure = enough or not covers_weights(subject) or not shorten
        return title, explanation, fix, (), patch(subject, Key.FRACTION, higher) if sure else shorten

    may_rise = subject.job().sizing.fraction_of and not (facts.stated(Key.FRACTION) and fraction >= HIGHEST_FRACTION)
    higher_too = f"raise {name}{f' to {enough:g}' if enough else ''}, " * bool(
        may_rise and (enough or 0) <= HIGHEST_FRACTION
    )
    fp8 = "use an FP8 KV cache, " * (facts.text(Key.KV_DTYPE) != "fp8")
    fix = (
        f"{shorter[0].upper()}{shorter[1:]}. To keep the length, {higher_too}{fp8}quantise the weights, or use more "
        "GPUs "
        f"({subject.spell(Key.TP)})."
    )
    return title, explanation, fix + built_overheads(subject), (), shorten


def _shorter(subject: Subject, shortage: Shortage) -> tuple[str, Edit | None]:
    """A clause, and its patch."""
    kv, holds, name = shortage.kv, shortage.holds, subject.spell(Key.MAX_SEQ_LEN)
    if holds and shortage.estimated and kv and kv.blocks and kv.blocks_range and kv.total_bytes:
        # The low end, and where the release is unknown, at the lowest default fraction that it may have.
        unsure = not (subject.facts.version or subject.facts.stated(Key.FRACTION)) and subject.deployment.kinds
        less = max((kv.fraction or 0) - 0.9, 0) * kv.total_bytes / (kv.kv_memory_bytes or 1) if unsure else 0
        holds = int(holds * max(kv.blocks_range[0] / kv.blocks - less, 0))
    verb = "rebuild the engine with a lower" if is_built(subject) else "lower"
    if not holds:
        return f"{verb} {name}", None
    most = round_length(holds) if subject.deployment.kinds else holds
    clause = f"{verb} {name}{',' if is_built(subject) else ' to'} {most} or less"
    return clause, patch(subject, Key.MAX_SEQ_LEN, most) if most >= SHORTEST_USEFUL else None


def _forced_pool_is_unchecked(subject: Subject) -> bool:
    if not subject.deployment.kinds:
        return False

    return bool(subject.has(FORCED_POOL_UNCHECKED) and subject.facts.flag(Key.V1) is not False)
