"""Automatic tool choice is on, and no tool-call parser is named.

Each family of models writes tool calls in a format of its own, and vLLM has no default parser.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule

REFUSED = Message("Error: --enable-auto-tool-choice requires", runtime="vllm")


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    examples=[
        Example(
            vllm("--enable-auto-tool-choice"), expect="--enable-auto-tool-choice is set without --tool-call-parser"
        ),
        Example(
            "TypeError: Error: --enable-auto-tool-choice requires --tool-call-parser",
            expect="--enable-auto-tool-choice is set without --tool-call-parser",
        ),
        Example(vllm("--enable-auto-tool-choice --tool-call-parser hermes"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    tools, launch = setup.given("enable_auto_tool_choice"), setup.lacks("tool_call_parser tool_call")
    if subject.confirmed or (tools and launch):
        yield error(
            certainty=LIKELY,
            title="--enable-auto-tool-choice is set without --tool-call-parser",
            explanation="vLLM needs to know the format of the model's tool calls, and refuses to start without it.",
            fix="Add --tool-call-parser with the model's format, such as hermes for Qwen or llama3_json for Llama 3.",
            evidence=[tools, launch],
        )
