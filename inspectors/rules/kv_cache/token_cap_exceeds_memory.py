"""A token cap asks for a larger KV pool than the free memory.

Before 1.0, TensorRT-LLM takes a cap with no fraction beside it as the pool's size, and does not check it against
memory. With a fraction set too, the smaller of the two wins.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import patch
from inspectors.diagnosis.examples.common import engine, pbtxt, trt_log
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.general import OUT_OF_GPU_MEMORY
from inspectors.facts.keys import Key
from inspectors.facts.units import format_bytes

_FREE = trt_log("Memory usage when calculating max tokens in paged kv cache: total: 39.39 GiB, available: 20.00 GiB")


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            engine() + pbtxt(max_tokens_in_paged_kv_cache=1000000) + _FREE,
            expect="max_tokens_in_paged_kv_cache asks for 53.41 GiB of KV cache",
        ),
        Example(
            engine() + pbtxt(max_tokens_in_paged_kv_cache=1000000, kv_cache_free_gpu_mem_fraction=0.9) + _FREE,
            expect=None,
        ),
        Example(engine() + pbtxt(max_tokens_in_paged_kv_cache=100000) + _FREE, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    kv = subject.engine and subject.engine.kv
    if not (kv and kv.limit == "token cap" and kv.free_bytes and kv.kv_memory_bytes and kv.uncapped_blocks):
        return
    if kv.kv_memory_bytes <= kv.free_bytes or subject.started or kv.spare_range:
        return
    cap = subject.spell(Key.MAX_KV_TOKENS)
    yield error(
        certainty=LIKELY,
        title=f"{cap} asks for {format_bytes(kv.kv_memory_bytes)} of KV cache, and {format_bytes(kv.free_bytes)} is "
        "free",
        explanation=f"With no fraction set, {subject.runtime} does not check the cap against memory, so the allocation "
        "fails.",
        fix=f"Remove {cap}, or set {subject.spell(Key.FRACTION)} too; the pool then has {kv.uncapped_blocks:,} blocks.",
        evidence=[
            *subject.symptoms(OUT_OF_GPU_MEMORY),
            subject.facts.get(Key.MAX_KV_TOKENS),
            subject.facts.get(Key.FREE_MEMORY),
        ],
        patch=patch(subject, Key.FRACTION, 0.9),
    )
