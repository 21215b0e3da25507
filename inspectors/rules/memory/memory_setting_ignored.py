"""A setting that should size the KV cache has no effect.

vLLM ignores its fraction once the cache's bytes are given. SGLang's token cap can only shrink the pool.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.memory import sglang_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, info, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

FRACTION_IGNORED = Message("does not respect the gpu_memory_utilization config", runtime="vllm", fails=False)
CAP_IGNORED = Message(
    Wording(
        " is larger than the profiled value ",
        pattern=r"max_total_tokens=(?P<cap>\d+) is larger than the profiled value (?P<holds>\d+)",
    ),
    runtime="sglang",
    fails=False,
)

_LAUNCH = "vllm serve org/model --kv-cache-memory-bytes 4294967296"


@rule(
    Scope.ENGINE,
    examples=[
        Example(_LAUNCH + " --gpu-memory-utilization 0.5", expect="--kv-cache-memory-bytes sets the KV cache to 4 GiB"),
        Example(
            sglang_log(
                "max_total_tokens=900000 is larger than the profiled value 412000. Use the profiled value instead."
            ),
            expect="--max-total-tokens asks for 900,000 tokens",
        ),
        Example(_LAUNCH, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    size, fraction = subject.facts.stated(Key.FORCED_BYTES), subject.facts.get(Key.FRACTION, Standing.CONFIGURED)
    if size and fraction:
        yield info(
            title=f"{subject.spell(Key.FORCED_BYTES)} sets the KV cache to {size}, and {fraction.name} does not limit "
            "it",
            explanation="With a fixed size the memory is not profiled. The fraction only decides how much must be free "
            "at the start.",
            fix="Size the cache with one of the two.",
            evidence=[*subject.symptoms(FRACTION_IGNORED), size, fraction],
        )
    if seen := subject.symptoms(CAP_IGNORED):
        cap, holds = (int(seen[0].details[name][:15]) for name in ("cap", "holds"))
        yield info(
            title=f"{subject.spell(Key.MAX_KV_TOKENS)} asks for {cap:,} tokens, and the memory holds {holds:,}",
            explanation="The cap can only make the KV cache smaller.",
            fix=f"Remove it. For a larger cache, raise {with_value(subject, Key.FRACTION)}.",
            evidence=seen,
        )
