"""The part of the KV pool that is kept for generated tokens is too small for the batch.

FastDeploy before 2.2, or with its V1 scheduler off, gives `kv_cache_ratio` of the blocks to prompts and the rest to
output. The rule fires when the logged or forced pool leaves a full batch under 256 output tokens per sequence.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

RESERVES_DECODE_BLOCKS = {"fastdeploy": Span(before="2.2")}

SHORT_OUTPUT = 256
_LAUNCH = (
    "ENABLE_V1_KVCACHE_SCHEDULER=0 python -m fastdeploy.entrypoints.openai.api_server --model org/model "
    "--max-num-seqs 128 --num-gpu-blocks-override 2000 --kv-cache-ratio "
)


@rule(
    Scope.ENGINE,
    examples=[
        Example(_LAUNCH + "0.95", expect="A full batch of 128 has KV blocks for only 50 generated tokens"),
        Example(_LAUNCH + "0.5", expect=None),
        Example(_LAUNCH.replace("=0", "=1") + "0.95", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if subject.is_calculation:  # it has no load to advise on
        return
    facts, pool = subject.facts, subject.facts.stated(Key.POOL_BLOCKS) or subject.facts.stated(Key.FORCED_BLOCKS)
    ratio, batch, block = facts.number(Key.PREFILL_RATIO), facts.count(Key.MAX_BATCH_SIZE), facts.count(Key.BLOCK_SIZE)
    old = not facts.flag(Key.V1) if facts.stated(Key.V1) else subject.has(RESERVES_DECODE_BLOCKS)
    if (
        not (old and pool and ratio and batch and block)
        or ratio > 1
        or facts.text(Key.SPLIT_ROLE) not in (None, "mixed")
    ):
        return
    if (each := int((facts.count(pool.key) or 0) * (1 - ratio) * block / batch)) < SHORT_OUTPUT:
        yield warning(
            certainty=POSSIBLE,
            title=f"A full batch of {batch} has KV blocks for only {each} generated tokens per sequence",
            explanation=f"Prompts get {ratio:g} of the {pool}. When the rest run out, requests are paused and "
            "recomputed.",
            fix=f"Lower {with_value(subject, Key.PREFILL_RATIO)} to input ÷ (input + output) of a usual request, or "
            f"lower {subject.spell(Key.MAX_BATCH_SIZE)}.",
            evidence=[pool, facts.stated(Key.PREFILL_RATIO), facts.stated(Key.MAX_BATCH_SIZE)],
        )
