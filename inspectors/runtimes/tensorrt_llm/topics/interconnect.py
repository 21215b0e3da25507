"""TensorRT-LLM: how its ranks connect."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.interconnect import LinkKey
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    settings={
        Origin.ENGINE: {LinkKey.CUSTOM_ALL_REDUCE: "*.use_custom_all_reduce"},
        Origin.BUILD: {LinkKey.CUSTOM_ALL_REDUCE: "use_custom_all_reduce"},
    },
)
