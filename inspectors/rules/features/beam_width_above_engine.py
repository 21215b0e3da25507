"""The server's beam width is above the one that the engine was built for.

`max_beam_width` is set twice in TensorRT-LLM: when the engine is built, and when it is served. Both are 1 by default,
and the second may not exceed the first.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, editable, whole
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule

REFUSED = Message(
    "Runtime configured max beam width ({server}) must not exceed engine max beam width ({engine})",
    runtime="tensorrt-llm",
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    examples=[
        Example(built(max_beam_width=1) + served(max_beam_width=4), expect="max_beam_width is 4 on the server"),
        Example(
            "trtllm-build --checkpoint_dir c\n" + served(max_beam_width=4), expect="max_beam_width is 4 on the server"
        ),
        Example(
            failed("Runtime configured max beam width (4) must not exceed engine max beam width (1)"),
            expect="max_beam_width is 4 on the server",
        ),
        Example(built(max_beam_width=4) + served(max_beam_width=2), expect=None),
        Example(served(max_beam_width=4), expect=None),
        Example(built() + served(max_beam_width=4), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    width = above(backend.beams, backend.built_beams)
    if subject.confirmed or width:
        server = subject.field("server") or whole(width)
        engine = subject.field("engine") or whole(backend.built_beams)
        yield error(
            title=f"max_beam_width is {server} on the server, but the engine was built for a beam width of {engine}",
            explanation="An engine's buffers are sized when it is built, so it cannot search more beams than that.",
            fix=f"Set max_beam_width to {engine}, or rebuild the engine with --max_beam_width {server}.",
            evidence=[width, backend.built_beams],
            certainty=LIKELY,
            patch=edits.change(editable(width), engine),
        )
