"""vLLM: the attention backend."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    settings={
        Origin.LAUNCH: {PrecisionKey.ATTENTION_KERNEL: "attention_backend attention_config.backend"},
        Origin.ENVIRONMENT: {PrecisionKey.ATTENTION_KERNEL: "VLLM_ATTENTION_BACKEND"},
    },
    spellings={PrecisionKey.ATTENTION_KERNEL: "--attention-backend (VLLM_ATTENTION_BACKEND in older releases)"},
)
