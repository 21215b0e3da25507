"""vLLM: how its ranks connect."""

from inspectors.facts.topics.interconnect import LinkKey
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_CONNECTED = ("Starting to load model", "Loading model weights took", "Model loading took", "is assigned as DP rank")

TOPIC = Topic(
    signatures=(*(Signature(anchor, sets={LinkKey.CONNECTED: True}) for anchor in _CONNECTED),),
    spellings={LinkKey.CUSTOM_ALL_REDUCE: "--disable-custom-all-reduce"},
)
