"""A Python model uses a part of the backend's interface that this release does not have yet.

It is usually an example or a model.py from a main branch, run in an older image.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.tracebacks import other_lines_with
from inspectors.diagnosis.examples.repository import client_error, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, error, rule

_MODULE = "module 'triton_python_backend_utils' has no attribute"
_REQUEST = "backend_utils.InferenceRequest' object has no attribute"

# By what the error says: the part of the interface, and the first release that has it.
ADDED_IN = {
    Message(words, runtime="triton"): (feature, release)
    for words, feature, release in (
        (f"{_MODULE} 'PreferredMemory'", "pb_utils.PreferredMemory", "23.04"),
        (f"{_MODULE} 'MetricFamily'", "pb_utils.MetricFamily", "23.05"),
        (f"{_MODULE} 'get_model_dir'", "pb_utils.get_model_dir", "23.07"),
        (f"{_MODULE} 'load_model'", "pb_utils.load_model", "23.07"),
        (f"{_MODULE} 'unload_model'", "pb_utils.unload_model", "23.07"),
        (f"{_MODULE} 'is_model_ready'", "pb_utils.is_model_ready", "23.07"),
        (f"{_REQUEST} 'get_response_sender'", "request.get_response_sender()", "22.05"),
        (f"{_REQUEST} 'parameters'", "request.parameters()", "23.03"),
        (f"{_REQUEST} 'trace'", "request.trace()", "23.08"),
        (f"{_REQUEST} 'is_cancelled'", "request.is_cancelled()", "23.10"),
        (f"{_REQUEST} 'set_release_flags'", "request.set_release_flags()", "23.11"),
        ("backend_utils.InferenceRequest object at {:word}>; kwargs: decoupled=", "exec(decoupled=True)", "23.03"),
        ("backend_utils.Metric' object has no attribute 'observe'", "Metric.observe()", "24.08"),
        ("backend_utils.TritonError' has no attribute 'CANCELLED'", "TritonError.CANCELLED", "23.10"),
    )
}

_ABSENT = "AttributeError: 'c_python_backend_utils.InferenceRequest' object has no attribute '{}'"


@rule(
    runtimes=["triton"],
    confirmed_by=list(ADDED_IN),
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
    missing = [added for message, added in ADDED_IN.items() if subject.symptoms(message)]
    if missing:
        feature, release = max(missing, key=lambda added: added[1])
        yield error(
            title=f"A Python model uses {feature}, which needs Triton {release} or later",
            explanation="The server is older than the model's code. Examples on the main branch are written for the "
            "newest release.",
            fix=f"Use a tritonserver image of {release} or later, or take the model from the branch of your release "
            "(rYY.MM).",
            evidence=[],
            folds=other_lines_with(subject, "exec(): incompatible function arguments"),
        )
