"""Reasoning is on, and no reasoning parser is named.

vLLM needs both flags from 0.7.1 to 0.8. This is reported for an unknown release too, because 0.9 alone ignores
`--enable-reasoning`, and later releases do not have it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("Error: --enable-reasoning requires", runtime="vllm")
NEEDS_BOTH_FLAGS = {"vllm": Span("0.7.1", "0.9")}


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    examples=[
        Example(vllm("--enable-reasoning", "0.8.5"), expect="--enable-reasoning is set without --reasoning-parser"),
        Example(
            "TypeError: Error: --enable-reasoning requires --reasoning-parser",
            expect="--enable-reasoning is set without --reasoning-parser",
        ),
        Example(vllm("--enable-reasoning --reasoning-parser deepseek_r1", "0.8.5"), expect=None),
        Example(vllm("--enable-reasoning", "0.9.1"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    reasoning, launch = setup.given("enable_reasoning"), setup.lacks("reasoning_parser")
    if subject.confirmed or (reasoning and launch and subject.has(NEEDS_BOTH_FLAGS) is not False):
        yield error(
            certainty=LIKELY,
            title="--enable-reasoning is set without --reasoning-parser",
            explanation="vLLM needs to know how the model marks its thinking, and refuses to start without it.",
            fix="Add --reasoning-parser deepseek_r1, or remove --enable-reasoning.",
            evidence=[reasoning, launch],
        )
