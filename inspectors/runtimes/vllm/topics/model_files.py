"""vLLM: loading a model."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_SIGNATURES = (Signature("Error in inspecting model architecture", sign=Sign.FOLLOW_ON),)

TOPIC = Topic(_SIGNATURES)
