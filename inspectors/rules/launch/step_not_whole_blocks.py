"""The prefill chunk is not a whole number of KV pages.

SGLang refuses such a pair. With data-parallel attention it first divides the chunk by the number of groups.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import round_up

STEP_NOT_WHOLE_BLOCKS = Message(
    "Error: chunked_prefill_size must be divisible by page_size",
    "assert self.chunked_prefill_size % self.page_size == 0",
    runtime="sglang",
)

_START = "python -m sglang.launch_server --model org/model --page-size 64 --chunked-prefill-size "


@rule(
    runtimes=["sglang"],
    confirmed_by=[STEP_NOT_WHOLE_BLOCKS],
    examples=[
        Example(_START + "5000", expect="--chunked-prefill-size 5000 is not a multiple of --page-size 64"),
        Example(
            "AssertionError: chunked_prefill_size must be divisible by page_size",
            expect="--chunked-prefill-size does not divide by --page-size",
        ),
        Example(_START + "4096", expect=None),
        Example(_START + "-1", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    keys = (Key.MAX_BATCHED_TOKENS, Key.BLOCK_SIZE)
    step, block = (subject.facts.count(key) if subject.facts.stated(key) else None for key in keys)
    fitting = round_up(step, block) if step and block and step % block else None
    if not subject.confirmed and (not fitting or was_accepted(subject)):
        return
    chunk, page = map(subject.spell, keys)
    title = f"{chunk} {step} is not a multiple of {page} {block}" if fitting else f"{chunk} does not divide by {page}"
    yield error(
        certainty=LIKELY,
        title=title,
        explanation=f"A chunk must end on a page's edge, so {subject.runtime} refuses to start.",
        fix=f"Set {chunk} to {fitting or 'a multiple of the page size times the number of attention groups'}.",
        evidence=[subject.facts.stated(key) for key in keys],
        patch=subject.set(Key.MAX_BATCHED_TOKENS, fitting) if fitting else None,
    )
