"""`decoding_mode` names a kind of speculative decoding that the engine was not built for.

The server starts, and says once in a warning that it decodes without it.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import among
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, rule, warning

OVERRIDDEN = Message(
    "Model is not Medusa, but decoding mode is",
    "Model is not built with {:text}, but decoding mode is",
    runtime="tensorrt-llm",
    fails=False,
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[OVERRIDDEN],
    examples=[
        Example(
            built(speculative_decoding_mode=1) + served(decoding_mode="medusa"),
            expect="decoding_mode names a kind of speculative decoding that the engine",
        ),
        Example(built(speculative_decoding_mode=4) + served(decoding_mode="medusa"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    mode = among(backend.parameter("decoding_mode"), "medusa eagle redrafter lookahead")
    # 1 is no speculation, and 2 is external draft tokens.
    plain_engine = among(backend.built("speculative_decoding_mode"), "1 2")
    if subject.confirmed or (mode and plain_engine):
        yield warning(
            title="decoding_mode names a kind of speculative decoding that the engine was not built for",
            explanation="The engine decides: the runtime logs a warning, and decodes without it.",
            fix="Rebuild with the matching --speculative_decoding_mode and --max_draft_len, or empty decoding_mode.",
            evidence=[mode, plain_engine],
            certainty=LIKELY,
            patch=edits.remove(mode),
        )
