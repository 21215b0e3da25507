"""A setting is read, and cannot do what it is for.

A host KV cache needs reuse, a LoRA cache needs an engine with the LoRA plugin, a window or a batch cannot exceed the
engine's, and a token cap does not size pools with several windows.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureNotice


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(built() + served(extra="max_batch_size: 64"), expect="max_batch_size is 64 in config.pbtxt"),
        Example(
            built() + served(kv_cache_host_memory_bytes=4000000000, enable_kv_cache_reuse="false"),
            expect="A host KV cache of 3.73 GiB is set, but KV cache reuse is off",
        ),
        Example(
            built() + served(max_attention_window_size=8192),
            expect="max_attention_window_size is above the engine's longest sequence",
        ),
        Example(
            built(plugins={"lora_plugin": None}) + served(lora_cache_gpu_memory_fraction=0.1),
            expect="The LoRA cache is configured",
        ),
        Example(
            trt_log(
                "Setting maxTokens when using Variable Sliding Window Attention is a strange concept", level="WARNING"
            ),
            expect="The KV cache's token cap is set together with several attention",
        ),
        Example(built() + served(kv_cache_host_memory_bytes=4000000000, enable_kv_cache_reuse="true"), expect=None),
        Example(built() + served(kv_cache_host_memory_bytes=0, max_attention_window_size=4096), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureNotice.IDLE)
