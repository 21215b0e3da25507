"""TensorRT-LLM: loading a model in the LLM API."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_SIGNATURES = (
    Signature(", but failed to load config.json", r"Inferred model format .{0,40}, but failed", Sign.FOLLOW_ON),
)

TOPIC = Topic(_SIGNATURES)
