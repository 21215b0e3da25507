"""SGLang: the attention backend."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    settings={Origin.LAUNCH: {PrecisionKey.ATTENTION_KERNEL: "attention_backend"}},
    spellings={PrecisionKey.ATTENTION_KERNEL: "--attention-backend"},
)
