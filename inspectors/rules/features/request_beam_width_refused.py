"""A request's beam width is above the server's `max_beam_width`.

The server's limit is 1 by default, whatever the engine was built for.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, whole
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

REFUSED = Message(
    "Requested beam width {asked} is larger than configured max beam width {server}",
    "Decoder is created with max beam width {server}, but {asked} was given",
    "({asked}) cannot exceed max_beam_width ({server})",
    "Request beam width {asked} exceeds max_beam_width {server}",
    runtime="tensorrt-llm",
)
REFUSED_WITHOUT_WIDTHS = Message(
    "samplingConfig.beamWidth <= maxBeamWidth", "must be smaller than maxBeamWidth", runtime="tensorrt-llm"
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED, REFUSED_WITHOUT_WIDTHS],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built(max_beam_width=4) + served() + request(beam_width=4),
            expect="The request's beam_width of 4 is above the server's max_beam_width",
        ),
        Example(
            failed("Requested beam width 4 is larger than configured max beam width 2"),
            expect="Set max_beam_width to 4",
        ),
        Example(failed("samplingConfig.beamWidth <= maxBeamWidth"), expect="Raise max_beam_width"),
        Example(built(max_beam_width=4) + served(max_beam_width=4) + request(beam_width=2), expect=None),
        Example(served(max_beam_width=4) + request(beam_width=2), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    width = above(backend.asked("beam_width"), backend.beams)
    if asked := subject.field("asked") or whole(width):
        server = subject.field("server") or whole(backend.beams)
        yield error(
            title=f"The request's beam_width of {asked} is above the server's max_beam_width of {server}",
            explanation="The server has its own limit, which is 1 unless it is set, whatever the engine was built for.",
            fix=f"Set max_beam_width to {asked} in the LLM's config.pbtxt or the server's options. The engine must be "
            f"built with --max_beam_width {asked} or more, or it needs a rebuild. Or send a beam_width of {server}.",
            evidence=[width, backend.beams],
            certainty=LIKELY,
            patch=edits.change(width, server),
        )
    elif subject.confirmed:
        yield error(
            title="The request's beam_width is above the server's max_beam_width",
            explanation="The server has its own limit, which is 1 unless it is set, whatever the engine was built for.",
            fix="Raise max_beam_width in the LLM's config.pbtxt to the request's width, and build the engine with the "
            "same --max_beam_width. Or lower the request's beam_width.",
            evidence=[],
        )
