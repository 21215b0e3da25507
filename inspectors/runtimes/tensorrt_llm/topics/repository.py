"""TensorRT-LLM: the model repository."""

from inspectors.runtimes.topic import Topic

TOPIC = Topic(signatures=())
