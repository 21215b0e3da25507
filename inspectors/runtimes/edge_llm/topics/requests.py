"""Edge-LLM: requests and what comes back."""

from inspectors.facts.symptom import Sign
from inspectors.facts.topics.requests import RequestKey
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_SIGNATURES = (
    Signature("This request cannot be handled.", sign=Sign.FOLLOW_ON),
    Signature("*** FAILED *** Request ", sign=Sign.FOLLOW_ON),
    Signature(" BATCHED REQUESTS FAILED ***", sign=Sign.FOLLOW_ON),
)

TOPIC = Topic(
    _SIGNATURES,
    spellings={RequestKey.IMAGE_TOKENS: "--maxImageTokens", RequestKey.TOKENS_PER_IMAGE: "--maxImageTokensPerImage"},
)
