"""Triton restricts part of its API, and the call lacks the header that opens it.

The flag that restricts it names both the header and its value.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.clients import ClientSign


@rule(
    Scope.DEPLOYMENT,
    fires=[client_error("This API is restricted, expecting header 'admin-key'")],
    silent=["tritonserver --model-repository /models --http-restricted-api=model-repository:admin-key=x"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ClientSign.ACCESS_RESTRICTED)
