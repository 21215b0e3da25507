"""FastDeploy: GPU memory and the KV pool."""

from inspectors.facts.topics.memory import MemoryKey
from inspectors.runtimes.topic import Topic

TOPIC = Topic(spellings={MemoryKey.QUANTISE_ON_LOAD: "--quantization wint4"})
