"""Edge-LLM: what its settings mean, how a fix spells them, and what follows from them."""

from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.topics.requests import RequestKey
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    settings={Origin.REQUEST: {MemoryKey.BATCH_SENT: "batch_size"}, Origin.BUILD: {Key.QUANTIZATION: "quantization"}},
    spellings={RequestKey.IMAGE_TOKENS: "--maxImageTokens", RequestKey.TOKENS_PER_IMAGE: "--maxImageTokensPerImage"},
)
