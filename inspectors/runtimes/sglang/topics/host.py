"""SGLang: the host's GPUs and RAM."""

from inspectors.runtimes.topic import Topic

TOPIC = Topic(signatures=())
