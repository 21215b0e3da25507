"""KV cache reuse never hits, because `sink_token_length` is not a multiple of the block size.

Sink tokens are the first tokens of a sequence, which stay in a sliding window's cache.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, is_on, whole
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, rule, warning
from inspectors.facts.keys import Key


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(
            built() + served(enable_kv_cache_reuse="true", sink_token_length=4),
            expect="KV cache reuse is on, but sink_token_length 4 is not a multiple",
        ),
        Example(built() + served(enable_kv_cache_reuse="true", sink_token_length=64), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    length, block_size = above(backend.parameter("sink_token_length"), 0), subject.facts.stated(Key.BLOCK_SIZE)
    sink, block, reuse = whole(length), whole(block_size), is_on(backend.fact(Key.KV_REUSE))
    if reuse and sink and block and sink % block:
        yield warning(
            title=f"KV cache reuse is on, but sink_token_length {sink} is not a multiple of the block size {block}",
            explanation="Blocks then no longer line up with the prompt, and none is reused.",
            fix=f"Set sink_token_length to a multiple of {block}, or remove it.",
            evidence=[length, block_size, reuse],
            certainty=LIKELY,
            patch=edits.remove(length),
        )
