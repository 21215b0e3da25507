"""Beam search is combined with an attention window below the max sequence length.

TensorRT-LLM refuses that from 0.7 to 0.12.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, whole
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REFUSED = Message("Can't support cyclic kv cache with beam search", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span("0.7", "0.13"),
    examples=[
        Example(
            built("0.12.0", max_beam_width=2) + served(max_beam_width=2, max_attention_window_size=2048),
            expect="Beam search is combined with an attention window",
        ),
        Example(
            built("0.12.0", max_beam_width=2) + served(max_beam_width=2, max_attention_window_size=4096), expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    longest = whole(subject.facts.stated(Key.MAX_SEQ_LEN)) or 0
    is_short = any(size < longest for size in subject.facts.counts(Key.WINDOWS))
    window = subject.facts.get(Key.WINDOWS, Standing.CONFIGURED) if is_short else None
    beams = above(Backend.of(subject).beams, 1)
    if subject.confirmed or (window and beams):
        yield error(
            title="Beam search is combined with an attention window below the max sequence length",
            explanation="A shorter window makes the KV cache cyclic, and beams cannot share such a cache. A pool too "
            "small for one sequence shortens the window too.",
            fix="Remove max_attention_window_size, or set max_beam_width to 1. If no window is set, enlarge the KV "
            "cache.",
            evidence=[window, beams],
            certainty=LIKELY,
            patch=edits.remove(window),
        )
