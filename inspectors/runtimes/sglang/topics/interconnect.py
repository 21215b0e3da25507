"""SGLang: how its ranks connect."""

from inspectors.facts.topics.interconnect import LinkKey
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(
        Signature("Init torch distributed begin", sets={LinkKey.CONNECTED: False}),
        Signature("Init torch distributed ends", sets={LinkKey.CONNECTED: True}),
        Signature("Init parallel begin", sets={LinkKey.CONNECTED: False}),
        Signature("Init parallel ends", sets={LinkKey.CONNECTED: True}),
        Signature("Load weight begin", sets={LinkKey.CONNECTED: True}),
    ),
    spellings={LinkKey.CUSTOM_ALL_REDUCE: "--disable-custom-all-reduce"},
)
