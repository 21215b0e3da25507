"""There are more tensor-parallel GPUs than KV heads, so the KV cache is stored several times.

A KV head is never split. Past one head per GPU, more GPUs still divide the weights, but a token takes as much cache
on each GPU as before.
"""

from collections.abc import Iterator

from inspectors.facts.keys import Key
from inspectors.facts.units import format_share, plural
from inspectors.rules.examples import engine
from inspectors.rules.rule import CERTAIN, INFO, LIKELY, Alarm, Scope, Subject, rule


@rule(Scope.ENGINE, fires=[engine(heads=32, kv_heads=2, tp=4)], silent=[engine(heads=32, kv_heads=4, tp=4)])
def check(subject: Subject) -> Iterator[Alarm]:
    layout, tp = subject.engine and subject.engine.sharding, subject.facts.stated(Key.TP)
    if not (layout and tp and layout.kv_copies and layout.kv_copies > 1):
        return
    yield Alarm(
        INFO,
        CERTAIN if subject.facts.stated(Key.KV_HEADS) else LIKELY,
        f"Each KV head is held by {layout.kv_copies} GPUs: {plural(layout.kv_heads, 'KV head')} at TP {layout.tp}",
        f"A KV head is never split, so {format_share(1 - 1 / layout.kv_copies)} of the KV memory holds copies.",
        f"If the weights fit, {layout.kv_copies} servers with {subject.spell(Key.TP)} {layout.kv_heads} "
        "keep no copies.",
        [tp, subject.facts.get(Key.KV_HEADS)],
    )
