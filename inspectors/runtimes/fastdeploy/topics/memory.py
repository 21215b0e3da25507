"""FastDeploy: GPU memory and the KV pool."""

from inspectors.facts.topics.memory import MemoryKey, MemoryTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    spellings={MemoryKey.QUANTISE_ON_LOAD: "--quantization wint4"},
    traits={
        MemoryTrait.SHARE_OF_WHOLE_GPU: Span(),
    },
)
