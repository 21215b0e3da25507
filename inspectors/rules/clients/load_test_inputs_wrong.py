"""A load tester does not know what to send, or sends values that the model cannot take.

perf_analyzer makes up random inputs from the config. That fails for variable shapes and for token ids.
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
            "error: failed to create concurrency manager: input mask contains dynamic shape, provide shapes to send",
            expect="perf_analyzer does not know what shape to send for mask",
        ),
        Example(
            client_error(
                "onnx runtime error 2: Gather: indices element out of data bounds, idx=1936311911 must be within"
            ),
            expect="An input holds the index 1936311911",
        ),
        Example(client_error("Request for unknown model: 'm' is not found"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/model_analyzer/issues/415",
        "https://github.com/triton-inference-server/server/issues/3512",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ClientSign.LOAD_TEST_INPUTS)
