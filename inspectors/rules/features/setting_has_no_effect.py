"""A setting is read, and cannot do what it is for.

A host KV cache needs reuse, a LoRA cache needs an engine with the LoRA plugin, a window or a batch cannot exceed the
engine's, and a token cap does not size pools with several windows.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureNotice


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built() + served(extra="max_batch_size: 64"),
        built() + served(kv_cache_host_memory_bytes=4000000000, enable_kv_cache_reuse="false"),
        built() + served(max_attention_window_size=8192),
        built(plugins={"lora_plugin": None}) + served(lora_cache_gpu_memory_fraction=0.1),
        trt_log("Setting maxTokens when using Variable Sliding Window Attention is a strange concept", level="WARNING"),
    ],
    silent=[
        built() + served(kv_cache_host_memory_bytes=4000000000, enable_kv_cache_reuse="true"),
        built() + served(kv_cache_host_memory_bytes=0, max_attention_window_size=4096),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureNotice.IDLE)
