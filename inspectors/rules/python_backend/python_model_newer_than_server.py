"""A Python model uses a part of the backend's interface that this release does not have yet.

It is usually an example or a model.py from a main branch, run in an older image.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.repository import client_error, refusal
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.repository import PythonSign

_ABSENT = "AttributeError: 'c_python_backend_utils.InferenceRequest' object has no attribute '{}'"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(client_error(_ABSENT.format("is_cancelled")), expect="A Python model uses request.is_cancelled()"),
        Example(
            refusal("Internal: AttributeError: module 'triton_python_backend_utils' has no attribute 'MetricFamily'"),
            expect="A Python model uses pb_utils.MetricFamily",
        ),
        Example(
            "Invoked with: <c_python_backend_utils.InferenceRequest object at 0x7f00>; kwargs: decoupled=True",
            expect="A Python model uses exec(decoupled=True)",
        ),
        Example(client_error(_ABSENT.format("is_canceled")), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/server/issues/5665"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, PythonSign.API_TOO_NEW)
