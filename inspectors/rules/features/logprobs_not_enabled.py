"""A request asks for log-probabilities, and the server was not started for them.

FastDeploy computes them only with `--enable-logprob`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import chat, fastdeploy
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

REFUSED = Message(
    "Logprobs is disabled, please enable it",
    "is only supported if `enable_logprob` is set to true",
    runtime="fastdeploy",
)


@rule(
    runtimes=["fastdeploy"],
    confirmed_by=[REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(fastdeploy() + chat(logprobs=True), expect="The request asks for log-probabilities"),
        Example(
            "ValueError: Logprobs is disabled, please enable it in startup config.",
            expect="The request asks for log-probabilities",
        ),
        Example(fastdeploy("--enable-logprob") + chat(logprobs=True), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    asked, launch = setup.asked("logprobs top_logprobs prompt_logprobs"), setup.lacks("enable_logprob")
    if subject.confirmed or (asked and launch):
        yield error(
            certainty=LIKELY,
            title="The request asks for log-probabilities, but the server was started without --enable-logprob",
            explanation="Log-probabilities are off by default, and such a request is refused.",
            fix="Add --enable-logprob to the launch, or leave logprobs and top_logprobs out of the request.",
            evidence=[asked, launch],
        )
