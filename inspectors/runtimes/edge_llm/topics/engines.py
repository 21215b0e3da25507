"""Edge-LLM: exporting, building and loading engines."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        Signature("Please re-export your model with the latest", sign=Sign.FOLLOW_ON),
        Signature("Failed to setup optimization profile", sign=Sign.FOLLOW_ON, proves=False),
        Signature("Failed to build LLM engine", sign=Sign.FOLLOW_ON),
        Signature("Failed to build serialized engine", sign=Sign.FOLLOW_ON, proves=False),
    ),
)
