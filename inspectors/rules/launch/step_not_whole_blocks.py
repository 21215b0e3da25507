"""The prefill chunk is not a whole number of KV pages.

SGLang refuses such a pair. With data-parallel attention it first divides the chunk by the number of groups.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.launch import LaunchSign, LaunchTrait
from inspectors.facts.units import round_up

_START = "python -m sglang.launch_server --model org/model --page-size 64 --chunked-prefill-size "


@rule(
    Scope.ENGINE,
    fires=[_START + "5000", "AssertionError: chunked_prefill_size must be divisible by page_size"],
    silent=[_START + "4096", _START + "-1"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, seen = subject.facts, subject.symptoms(LaunchSign.STEP_NOT_WHOLE_BLOCKS)
    keys = (Key.MAX_BATCHED_TOKENS, Key.BLOCK_SIZE)
    step, block = (facts.stated(key) and facts.count(key) for key in keys)
    fitting = round_up(step, block) if step and block and step % block else None
    if seen or (fitting and subject.has(LaunchTrait.STEP_IS_WHOLE_BLOCKS) and not was_accepted(subject)):
        chunk, page = map(subject.spell, keys)
        yield Alarm(
            ERROR,
            CERTAIN if seen else LIKELY,
            f"{chunk} {step} is not a multiple of {page} {block}" if fitting else f"{chunk} does not divide by {page}",
            f"A chunk must end on a page's edge, so {subject.runtime} refuses to start.",
            f"Set {chunk} to {fitting or 'a multiple of the page size times the number of attention groups'}.",
            [*seen, *map(facts.stated, keys)],
            subject.set(Key.MAX_BATCHED_TOKENS, fitting) if fitting else None,
        )
