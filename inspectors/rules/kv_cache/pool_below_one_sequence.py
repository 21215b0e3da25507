"""The KV pool cannot hold one sequence of the longest length.

Early releases of TensorRT-LLM stop. Later ones start with a warning and cut the longest sequence down to the pool,
so long prompts are refused although the engine was built for them.
"""

from collections.abc import Iterator

from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.rules.examples import engine, pbtxt, pool_log, triton_log
from inspectors.rules.rule import CERTAIN, ERROR, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.runtimes.runtime import Trait


@rule(
    Scope.ENGINE,
    fires=[
        engine(max_seq_len=32768) + pbtxt(max_tokens_in_paged_kv_cache=2560),
        engine(max_seq_len=32768) + pool_log(1.0, 264),
        triton_log("maxTokensInPagedKvCache must be large enough to process at least 1 sequence to completion"),
    ],
    silent=[
        engine() + pool_log(1.0, 264),
        engine(max_seq_len=32768) + pbtxt(max_tokens_in_paged_kv_cache=2560, max_attention_window_size=2560),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, kv = subject.facts, subject.engine and subject.engine.kv
    stopped, shrank = subject.symptoms(Sign.POOL_TOO_SMALL), subject.symptoms(Sign.POOL_SHRANK_LIMITS)
    cap, length = facts.count(Key.MAX_KV_TOKENS), kv.sequence_length if kv else None
    tokens = kv.tokens if kv and kv.tokens is not None else cap
    longest = facts.stated(Key.MAX_SEQ_LEN)
    too_small = tokens is not None and length is not None and longest is not None and tokens < length
    if not (stopped or shrank or too_small):
        return

    stops = bool(stopped or (not shrank and subject.has(Trait.STOPS_WHEN_POOL_TOO_SMALL)))
    title = "The KV cache cannot hold one sequence of the longest length"
    if too_small:
        title = f"The KV cache holds {tokens:,} tokens, less than one sequence of {length:,}"
    effect = (
        "refuses to load the model" if stops else "cuts the longest sequence down to the pool, and refuses longer ones"
    )
    fraction = facts.get(Key.FRACTION)
    if cap and length and cap < length:
        fix = f"Raise {subject.spell(Key.MAX_KV_TOKENS)} to {length:,} or more, or remove it."
    elif fraction and isinstance(fraction.value, float) and fraction.value < 0.85:
        fix = f"Raise {subject.spell(Key.FRACTION)} from {fraction} towards 0.9, or remove it."
    else:
        fix = "Free GPU memory, use an FP8 KV cache or more GPUs, or build the engine for a shorter sequence."
    yield Alarm(
        ERROR if stops else WARNING,
        CERTAIN if stopped or shrank or (kv and kv.logged_blocks) else LIKELY,
        title,
        f"A sequence needs blocks for its prompt and all its output, so {subject.runtime} {effect}.",
        fix,
        [
            *stopped,
            *shrank,
            facts.get(Key.POOL_TOKENS) or facts.get(Key.POOL_BLOCKS),
            *(facts.stated(key) for key in (Key.MAX_KV_TOKENS, Key.FRACTION, Key.MAX_SEQ_LEN)),
        ],
    )
