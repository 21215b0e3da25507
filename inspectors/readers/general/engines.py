"""Any runtime: what TensorRT itself says while it builds or loads an engine."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import Signature, harmless
from inspectors.runtimes.topic import Topic

_LOADING = (
    # A model server passes these on without TensorRT's own prefix.
    Signature("] Error Code ", r"^\W*\d{1,2}: \[[\w.]+::[\w:~]+\] Error Code \d+: ", Sign.ERROR),
    Signature("Engine deserialization failed", sign=Sign.FOLLOW_ON),
    Signature("allInputDimensionsSpecified", sign=Sign.FOLLOW_ON),
)

_BUILDING = (
    harmless("Unused Input: position_ids", "The attention plugin works out positions itself."),
    harmless(
        "is unused or used only at compile-time, but is not being removed", "An input of the engine is not needed."
    ),
    harmless("Detected layernorm nodes in FP16", "A standing notice of float16 builds."),
    harmless("already registered for an existing builder", "TensorRT keeps its first logger."),
    harmless("The logger passed into createInfer", "TensorRT keeps its first logger."),
)

TOPIC = Topic((*_LOADING, *_BUILDING))
