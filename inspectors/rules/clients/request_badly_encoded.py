"""Triton cannot take a request's body apart.

The JSON, the sizes of the binary tensors behind it, or the lengths before its strings are wrong. It mostly happens to
clients that build the body themselves.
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
            client_error("failed to parse the request JSON buffer: The document is empty. at 0"),
            expect="The request's body is not JSON",
        ),
        Example(
            client_error("expected 1 string elements for inference input 'TEXT' for model 'm', got 0"),
            expect="The strings of the BYTES input TEXT are not encoded as Triton expects",
        ),
        Example(client_error("Request for unknown model: 'm' is not found"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ClientSign.ENCODING_REFUSED)
