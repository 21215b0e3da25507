"""A load tester does not know what to send, or sends values that the model cannot take.

perf_analyzer makes up random inputs from the config. That fails for variable shapes and for token ids.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.clients import ClientSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "error: failed to create concurrency manager: input mask contains dynamic shape, provide shapes to send",
        client_error("onnx runtime error 2: Gather: indices element out of data bounds, idx=1936311911 must be within"),
    ],
    silent=[client_error("Request for unknown model: 'm' is not found")],
    sources=[
        "https://github.com/triton-inference-server/model_analyzer/issues/415",
        "https://github.com/triton-inference-server/server/issues/3512",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ClientSign.LOAD_TEST_INPUTS)
