"""The advice for a KV pool that is too small for its load."""

from inspectors.diagnosis.context.memory.budget import HIGHEST_FRACTION, with_value
from inspectors.diagnosis.rule import Subject
from inspectors.facts.keys import Key
from inspectors.facts.units import listed


def pool_size(subject: Subject) -> str:
    """Such as ` of 52,976 tokens`, or nothing."""
    kv, facts = subject.engine and subject.engine.kv, subject.facts
    if tokens := facts.count(Key.POOL_TOKENS) or (kv and kv.logged_blocks and facts.version and kv.tokens):
        return f" of {tokens:,} tokens"
    return f" of {facts.get(Key.POOL_BLOCKS)}" if facts.count(Key.POOL_BLOCKS) else ""


def more_cache(subject: Subject) -> str:
    """A sentence."""
    facts = subject.facts
    for key in (Key.FORCED_BYTES, Key.FORCED_BLOCKS, Key.MAX_KV_TOKENS):
        if facts.stated(key):
            return f"Raise or remove {with_value(subject, key)}, which sets the cache's size."
    ways = []
    if not facts.stated(Key.FRACTION) or (facts.number(Key.FRACTION) or 0) < HIGHEST_FRACTION - 0.02:
        ways.append(f"raise {with_value(subject, Key.FRACTION)}")
    if facts.text(Key.KV_DTYPE) != "fp8":
        ways.append("store it in FP8" + f" ({subject.spell(Key.KV_DTYPE)})" * subject.can_spell(Key.KV_DTYPE))
    return f"For a larger cache, {listed([*ways, f'use more GPUs ({subject.spell(Key.TP)})'], 'or')}."
