"""A request's beam width is not exactly the server's `max_beam_width`.

Early releases of TensorRT-LLM, and the PyTorch backend before it had variable widths, take no other width.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import Item, above, editable, whole
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Quoted, Stage, Subject, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

REFUSED = Message(
    "Request with beam width {asked} differs from the max beam width {server}",
    "Request beam width {asked} is not equal to max_beam_width {server}",
    "Decoder is configured with beam width {server}, but {asked} was given",
    runtime="tensorrt-llm",
)


def _asked_width(backend: Backend) -> Item | None:
    if asked := backend.asked("beam_width"):
        return asked
    prompt = backend.settings.get("text_input", Origin.REQUEST)
    return Quoted("1", prompt.evidence) if prompt else None


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span(before="0.11"),
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built("0.8.0", max_beam_width=4) + served(max_beam_width=4) + request(beam_width=2),
            expect="The request's beam_width of 2 differs from the server's",
        ),
        Example(
            built("0.8.0", max_beam_width=4) + served(max_beam_width=4) + request(),
            expect="server's max_beam_width of 4",
        ),
        Example(
            failed("Request with beam width 1 differs from the max beam width 3"), expect="server's max_beam_width of 3"
        ),
        Example(
            "AssertionError: Request beam width 1 is not equal to max_beam_width 8. This is not supported!",
            expect="server's max_beam_width of 8",
        ),
        Example(built(max_beam_width=4) + served(max_beam_width=4) + request(beam_width=2), expect=None),
        Example(built("0.8.0") + served() + request(beam_width=1), expect=None),
        Example(served(max_beam_width=4) + request(beam_width=2), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/154",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1282",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/7368",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    width = _asked_width(backend)
    limit = above(backend.beams, width)
    if subject.confirmed or limit:
        asked, server = subject.field("asked") or whole(width), subject.field("server") or whole(limit)
        yield error(
            title=f"The request's beam_width of {asked} differs from the server's max_beam_width of {server}",
            explanation="This release accepts only requests whose beam width is exactly the server's. An omitted "
            "beam_width is 1.",
            fix=f"Make the two equal: send a beam_width of {server}, or set max_beam_width to {asked} and restart. The "
            "engine must be built with a --max_beam_width at least as large.",
            evidence=[width, limit],
            certainty=LIKELY,
            patch=edits.change(editable(limit), asked),
        )
