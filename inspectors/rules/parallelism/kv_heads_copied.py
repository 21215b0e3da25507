"""There are more tensor-parallel GPUs than KV heads, so the KV cache is stored several times.

A KV head is never split. Past one head per GPU, more GPUs still divide the weights, but a token takes as much cache
on each GPU as before. The MLA cache is shared by all heads, so every GPU of the group holds all of it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.parallel_sizes import sharding_of, works_with
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, info, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import format_bytes, format_share, plural


@rule(
    Scope.ENGINE,
    examples=[
        Example(engine(heads=32, kv_heads=2, tp=4), expect="Each KV head is held by 2 GPUs: 2 KV heads at TP 4"),
        Example(
            "vllm serve deepseek-ai/DeepSeek-V3 -tp 8",
            expect="(MLA) is held by 8 GPUs",
        ),
        Example(engine(heads=32, kv_heads=4, tp=4), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    layout, tp = sharding_of(subject), subject.facts.stated(Key.TP)
    if not (layout and tp and layout.kv_copies and layout.kv_copies > 1):
        return
    copies = layout.kv_copies
    if layout.attention == "MLA":
        title, unit = f"The latent KV cache (MLA) is held by {copies} GPUs: TP does not split it", "The MLA cache"
    else:
        title = f"Each KV head is held by {copies} GPUs: {plural(layout.kv_heads, 'KV head')} at TP {layout.tp}"
        unit = "A KV head"
    fix = (
        f"If the weights fit, {copies} servers with {subject.spell(Key.TP)} {layout.tp // copies or 1} keep no copies."
    )
    if subject.can_spell(Key.DCP) and works_with(subject, {Key.DCP: copies}):
        fix += f" Or split each sequence over those GPUs, with {subject.spell(Key.DCP)} {copies}."
    elif subject.can_spell(Key.ATTENTION_DP_ON) and layout.experts and subject.facts.text(Key.BACKEND) != "engine":
        fix += f" Or give each GPU its own requests, with {subject.spell(Key.ATTENTION_DP_ON)}."
    wasted = f" That is {format_bytes(layout.wasted_bytes)} over all GPUs." if layout.wasted_bytes else ""
    yield info(
        certainty=CERTAIN if subject.facts.stated(Key.KV_HEADS) else LIKELY,
        title=title,
        explanation=f"{unit} is never split, so "
        f"{format_share(layout.wasted_share or 1 - 1 / copies)} of the KV memory holds copies.{wasted}",
        fix=fix,
        evidence=[tp, subject.facts.get(Key.KV_HEADS)],
    )
