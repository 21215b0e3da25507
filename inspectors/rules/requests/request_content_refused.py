"""A request is well-formed JSON, and holds something that the server or the model cannot take.

Only that request fails. The fix is in the client.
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
            "NotImplementedError: Unknown part type: input_text", expect="A message has a part of the type input_text"
        ),
        Example(vllm("") + "ValueError: The decoder prompt cannot be empty", expect="The request's prompt is empty"),
        Example(vllm(""), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return refusals(subject, RequestSign.CONTENT_REFUSED)
