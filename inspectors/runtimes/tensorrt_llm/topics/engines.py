"""TensorRT-LLM: converting checkpoints, and building and loading engines."""

from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.engines import EngineKey
from inspectors.runtimes.signature import Mark, Signature
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(Signature("AssertionError: Failed to build engine for rank", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),),
    settings={
        Origin.BUILD: {EngineKey.STREAMING_LLM: "streamingllm"},
        Origin.ENGINE: {EngineKey.BUILT_ON: "build_config.auto_parallel_config.cluster_key"},
    },
)
