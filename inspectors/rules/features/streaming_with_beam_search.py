"""A request asks for both streaming and beam search.

TensorRT-LLM refuses that before 0.10.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import (
    Setup,
    above,
)
from inspectors.diagnosis.examples.features import built, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("Streaming mode is only supported with beam width of 1", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span(before="0.10"),
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built("0.7.1", max_beam_width=2) + served(max_beam_width=2) + request(beam_width=2, stream=True),
            expect="The request combines streaming with beam search",
        ),
        Example(built(max_beam_width=2) + served(max_beam_width=2) + request(beam_width=2, stream=True), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    beams, stream = above(setup.asked("beam_width"), 1), setup.asked("stream streaming")
    if subject.confirmed or (beams and stream):
        yield error(
            title="The request combines streaming with beam search, which this release refuses",
            explanation="The best beam is known only at the end, so streaming needs a beam width of 1.",
            fix="Send a beam_width of 1, or turn stream off for beam search.",
            evidence=[beams, stream],
            certainty=LIKELY,
        )
