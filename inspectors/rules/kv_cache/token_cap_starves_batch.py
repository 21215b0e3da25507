"""A token cap leaves the KV pool room for only a small part of the batch.

The cap wins over the memory fraction when it is the smaller one. Small values are often copied from an example.
Requests then wait for blocks while most of the GPU's memory is unused.

A cap can be deliberate, to leave memory to other models. The rule fires only when the pool holds under a quarter of
the batch at full length and, where the free memory is known, under a quarter of what the fraction would allow.
Without the free memory it fires only when fewer than two sequences fit.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import engine, pbtxt, pool_log
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import ceil_div, format_bytes, format_share, plural

SHARE = 0.25


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            engine()
            + pbtxt(max_tokens_in_paged_kv_cache=8192, kv_cache_free_gpu_mem_fraction=0.9)
            + pool_log(28.59, 128),
            expect="max_tokens_in_paged_kv_cache caps the KV cache at 8,192 tokens (128",
        ),
        Example(
            engine() + pbtxt(max_tokens_in_paged_kv_cache=4096),
            expect="max_tokens_in_paged_kv_cache caps the KV cache at 4,096 tokens (64",
        ),
        Example(engine() + pbtxt(max_tokens_in_paged_kv_cache=65536), expect=None),
        Example(
            engine()
            + pbtxt(max_tokens_in_paged_kv_cache=8192, kv_cache_free_gpu_mem_fraction=0.9)
            + pool_log(0.6, 128),
            expect=None,
        ),
    ],
    sources=["https://github.com/QwenAudio/CosyVoice/issues/1599"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, kv = subject.facts, subject.engine and subject.engine.kv
    cap, batch = facts.count(Key.MAX_KV_TOKENS), facts.count(Key.MAX_BATCH_SIZE)
    if not (kv and cap and batch and facts.stated(Key.MAX_BATCH_SIZE) and kv.sequence_length and kv.block_size):
        return
    blocks = ceil_div(cap, kv.block_size)
    fit = blocks // ceil_div(kv.sequence_length, kv.block_size)
    if kv.blocks not in (None, blocks) or not 1 <= fit < SHARE * batch:
        return
    may_be_meant = blocks >= SHARE * kv.uncapped_blocks if kv.uncapped_blocks else fit >= 2
    if may_be_meant:
        return

    setting, needed = subject.spell(Key.MAX_KV_TOKENS), batch * kv.sequence_length
    explanation = f"That is room for {plural(fit, 'sequence')} of {kv.sequence_length:,} tokens, so long requests wait."
    fix = f"Remove {setting}, or raise it towards {needed:,} ({batch} × {kv.sequence_length:,} tokens)"
    if kv.uncapped_blocks and kv.free_bytes and kv.kv_memory_bytes:
        explanation += (
            f" The pool takes {format_bytes(kv.kv_memory_bytes)}, {format_share(kv.kv_memory_bytes / kv.free_bytes)} "
            f"of the free memory; without the cap it would have {kv.uncapped_blocks:,} blocks."
        )
    if kv.bytes_per_token:
        fix += f", which takes {format_bytes(needed * kv.bytes_per_token)}"
    yield warning(
        certainty=CERTAIN if kv.logged_blocks else LIKELY,
        title=f"{setting} caps the KV cache at {cap:,} tokens ({plural(blocks, 'block')}) for a batch of {batch}",
        explanation=explanation,
        fix=fix + ".",
        evidence=[*facts.all(Key.MAX_KV_TOKENS), facts.get(Key.POOL_BLOCKS), facts.get(Key.MAX_BATCH_SIZE)],
        patch=edits.remove(facts.get(Key.MAX_KV_TOKENS, Standing.CONFIGURED)),
    )
