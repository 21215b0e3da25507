"""A setting that should size the KV cache has no effect.

vLLM ignores its fraction once the cache's bytes are given. SGLang's token cap can only shrink the pool.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.memory import sglang_log
from inspectors.diagnosis.rule import CERTAIN, INFO, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryNotice

_LAUNCH = "vllm serve org/model --kv-cache-memory-bytes 4294967296"


@rule(
    Scope.ENGINE,
    fires=[
        _LAUNCH + " --gpu-memory-utilization 0.5",
        sglang_log("max_total_tokens=900000 is larger than the profiled value 412000. Use the profiled value instead."),
    ],
    silent=[_LAUNCH],
)
def check(subject: Subject) -> Iterator[Alarm]:
    size, fraction = subject.facts.stated(Key.FORCED_BYTES), subject.facts.get(Key.FRACTION, Standing.CONFIGURED)
    if size and fraction:
        yield Alarm(
            INFO,
            CERTAIN,
            f"{subject.spell(Key.FORCED_BYTES)} sets the KV cache to {size}, and {fraction.name} does not limit it",
            "With a fixed size the memory is not profiled. The fraction only decides how much must be free at the "
            "start.",
            "Size the cache with one of the two.",
            [*subject.symptoms(MemoryNotice.FRACTION_IGNORED), size, fraction],
        )
    if seen := subject.symptoms(MemoryNotice.CAP_IGNORED):
        cap, holds = (int(seen[0].details[name][:15]) for name in ("cap", "holds"))
        yield Alarm(
            INFO,
            CERTAIN,
            f"{subject.spell(Key.MAX_KV_TOKENS)} asks for {cap:,} tokens, and the memory holds {holds:,}",
            "The cap can only make the KV cache smaller.",
            f"Remove it. For a larger cache, raise {with_value(subject, Key.FRACTION)}.",
            seen,
        )
