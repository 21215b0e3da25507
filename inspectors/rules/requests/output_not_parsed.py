"""The server could not parse or decode what the model generated.

The request was valid. The model wrote a malformed tool call or message, or went on past its end.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.refusals import refusals
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.requests import RequestSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "openai_harmony.HarmonyError: Unexpected token 200002 while expecting start token 200006",
            expect="gpt-oss went on past the end of its turn",
        ),
        Example(
            "ERROR Error in extracting tool call from response.\njson.decoder.JSONDecodeError: Extra data: line 2",
            expect="The tool-call parser could not read a call that the model wrote",
        ),
        Example(vllm("", model="openai/gpt-oss-20b"), expect=None),
    ],
    sources=[
        "https://github.com/vllm-project/vllm/issues/22519",
        "https://github.com/vllm-project/vllm/issues/50690",
        "https://github.com/vllm-project/vllm/issues/23567",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return refusals(subject, RequestSign.OUTPUT_NOT_PARSED)
