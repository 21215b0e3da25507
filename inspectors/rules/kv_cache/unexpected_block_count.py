"""The logged block count is not what the model, the settings and the free memory give.

The rule shows both counts, and each single change that would explain the gap. It does not pick one: a log that has
only the memory line and the block count cannot tell them apart.

It stays silent when a round fraction gives exactly the logged count and no settings were given, and when the
gap is under 5%.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import engine, pbtxt, pool_log
from inspectors.diagnosis.rule import INFO, POSSIBLE, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.units import format_bytes
from inspectors.facts.versions import Span

LOG_GIVES_THE_POOL_EXACTLY = {"tensorrt-llm": Span()}

TOLERANCE = 0.05


@rule(
    Scope.ENGINE,
    examples=[
        Example(engine() + pool_log(20.58, 664), expect="The log shows 664 KV blocks where about 5,419 are expected"),
        Example(
            engine() + pbtxt(kv_cache_free_gpu_mem_fraction=0.9) + pool_log(28.59, 4182),
            expect="The log shows 4,182 KV blocks where about 7,529 are expected",
        ),
        Example(engine() + pool_log(28.59, 7528), expect=None),
        Example(engine() + pool_log(28.59, 4182), expect=None),
        Example(pool_log(20.58, 664), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2260"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, kv = subject.facts, subject.engine and subject.engine.kv
    if not (kv and kv.candidates and kv.logged_blocks and kv.expected_blocks and kv.block_size and kv.bytes_per_token):
        return
    if abs(kv.logged_blocks / kv.expected_blocks - 1) < TOLERANCE:
        return
    if not (subject.has(LOG_GIVES_THE_POOL_EXACTLY) and Key.STATE_KIND not in facts) or kv.spare_range:
        return

    inputs = [fact for step in kv.steps for fact in step.inputs]
    guessed = [fact for fact in inputs if fact.standing is Standing.ASSUMED]
    fraction = facts.get(Key.FRACTION)
    share = f"the default fraction of {fraction}" if not facts.stated(Key.FRACTION) else f"a fraction of {fraction}"
    memory = f"{format_bytes(kv.free_bytes)} free at {share}" if kv.free_bytes else "The memory given to the pool"
    note = ", from a shape or layout that is assumed" if guessed else ""
    fix = (
        f"Check {subject.spell(Key.MAX_KV_TOKENS)} and {subject.spell(Key.FRACTION)} in the settings that "
        "this start used."
    )
    if Key.POOL_BYTES not in facts:
        pool = format_bytes(kv.logged_blocks * kv.block_size * kv.bytes_per_token)
        fix += (
            f' The log line "Allocated … GiB for max tokens in paged KV cache" narrows it down: {pool} means a cap, '
            "a fraction or a starved rank, and any other size means another shape."
        )
    yield Problem(
        severity=WARNING if kv.logged_blocks < kv.expected_blocks else INFO,
        certainty=POSSIBLE,
        title=f"The log shows {kv.logged_blocks:,} KV blocks where about {kv.expected_blocks:,} are expected",
        explanation=f"{memory} holds that many blocks of {kv.block_size} tokens, at {kv.bytes_per_token:,} bytes per "
        f"token{note}. The inputs do not show why they differ. Any one of these would explain it: "
        f"{'; '.join(kv.candidates)}.",
        fix=fix,
        evidence=[
            facts.get(Key.POOL_BLOCKS),
            facts.get(Key.FREE_MEMORY),
            facts.stated(Key.FRACTION),
            facts.get(Key.KV_HEADS),
        ],
    )
