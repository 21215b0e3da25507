"""TensorRT-LLM: loading a model in the LLM API."""

from inspectors.facts.symptom import Sign
from inspectors.facts.topics.model_files import FileTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_SIGNATURES = (
    Signature(", but failed to load config.json", r"Inferred model format .{0,40}, but failed", Sign.FOLLOW_ON),
)

TOPIC = Topic(_SIGNATURES, traits={FileTrait.LOADS_BY_HUB_ID: Span()})
