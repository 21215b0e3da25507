"""A request is well-formed JSON, and holds something that the server or the model cannot take.

Only that request fails. The fix is in the client.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.refusals import refusals
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.requests import RequestSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "NotImplementedError: Unknown part type: input_text",
        vllm("") + "ValueError: The decoder prompt cannot be empty",
    ],
    silent=[
        vllm(""),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return refusals(subject, RequestSign.CONTENT_REFUSED)
