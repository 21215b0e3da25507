"""Triton restricts part of its API, and the call lacks the header that opens it.

The flag that restricts it names both the header and its value.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.clients import ClientSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            client_error("This API is restricted, expecting header 'admin-key'"),
            expect="This part of the API is restricted",
        ),
        Example(
            "tritonserver --model-repository /models --http-restricted-api=model-repository:admin-key=x", expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ClientSign.ACCESS_RESTRICTED)
