"""Triton: the release from which the Python backend has each part of its interface."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.topics.repository import PythonSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

_MODULE = {
    "23.04": "PreferredMemory",
    "23.05": "MetricFamily",
    "23.07": "get_model_dir load_model unload_model is_model_ready",
}
_REQUEST = {
    "22.05": "get_response_sender",
    "23.03": "parameters",
    "23.08": "trace",
    "23.10": "is_cancelled",
    "23.11": "set_release_flags",
}


def _row(what: str, since: str, says: str) -> Restriction[Setup]:
    return Restriction(
        PythonSign.API_TOO_NEW,
        f"A Python model uses {what}, which needs Triton {since} or later",
        "The server is older than the model's code. Examples on the main branch are written for the newest release.",
        f"Use a tritonserver image of {since} or later, or take the model from the branch of your release (rYY.MM).",
        says,
        folds=("exec(): incompatible function arguments",),
    )


_ROWS = (
    *(
        _row(f"pb_utils.{name}", since, f"module 'triton_python_backend_utils' has no attribute '{name}'")
        for since, names in _MODULE.items()
        for name in names.split()
    ),
    *(
        _row(f"request.{name}()", since, f"backend_utils.InferenceRequest' object has no attribute '{name}'")
        for since, name in _REQUEST.items()
    ),
    _row("exec(decoupled=True)", "23.03", "backend_utils.InferenceRequest object at {:word}>; kwargs: decoupled="),
    _row("Metric.observe()", "24.08", "backend_utils.Metric' object has no attribute 'observe'"),
    _row("TritonError.CANCELLED", "23.10", "backend_utils.TritonError' has no attribute 'CANCELLED'"),
)

TOPIC = topic_of(_ROWS, Setup)
