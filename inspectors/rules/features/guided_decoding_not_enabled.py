"""A request asks for structured output, and the server has no guided decoding backend.

Guided decoding is off by default in FastDeploy.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, among, outside
from inspectors.diagnosis.examples.features import chat, fastdeploy
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

REFUSED = Message("guided_backend is None, use --guided-decoding-backend", runtime="fastdeploy")


@rule(
    runtimes=["fastdeploy"],
    confirmed_by=[REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            fastdeploy() + chat(response_format={"type": "json_object"}),
            expect="The request asks for structured output",
        ),
        Example(
            "ValueError: guided_backend is None, use --guided-decoding-backend to specify the backend at server "
            "startup.",
            expect="The request asks for structured output",
        ),
        Example(fastdeploy() + chat(response_format={"type": "text"}), expect=None),
        Example(
            fastdeploy("--guided-decoding-backend xgrammar") + chat(response_format={"type": "json_object"}),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    asked = outside(setup.asked("response_format.type guided_regex guided_choice guided_grammar"), "text")
    launch = setup.lacks("guided_decoding_backend") or among(setup.written("guided_decoding_backend"), "off")
    if subject.confirmed or (asked and launch):
        yield error(
            certainty=LIKELY,
            title="The request asks for structured output, but the server has no guided decoding backend",
            explanation="The backend is off by default, and such a request is refused.",
            fix="Add --guided-decoding-backend xgrammar to the launch.",
            evidence=[asked, launch],
        )
