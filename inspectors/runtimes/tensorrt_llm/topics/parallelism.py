"""TensorRT-LLM: splitting a model over GPUs."""

from inspectors.runtimes.topic import Topic

TOPIC = Topic(signatures=())
