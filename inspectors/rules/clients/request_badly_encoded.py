"""Triton cannot take a request's body apart.

The JSON, the sizes of the binary tensors behind it, or the lengths before its strings are wrong. It mostly happens to
clients that build the body themselves.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.clients import ClientSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        client_error("failed to parse the request JSON buffer: The document is empty. at 0"),
        client_error("expected 1 string elements for inference input 'TEXT' for model 'm', got 0"),
    ],
    silent=[client_error("Request for unknown model: 'm' is not found")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ClientSign.ENCODING_REFUSED)
