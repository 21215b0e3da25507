"""A feature is in use without a setting that it depends on.

An encoder-decoder engine needs `cross_kv_cache_fraction`, the target of external speculative decoding needs KV cache
reuse, lookahead decoding needs its three sizes, and guided decoding in Triton needs the tokenizer's details.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, failed, served, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built().replace("Qwen2ForCausalLM", "DecoderModel") + served(cross_kv_cache_fraction=""),
        built(speculative_decoding_mode=2) + served(enable_kv_cache_reuse="false"),
        built("0.19.0") + served(decoding_mode="lookahead"),
        built("0.19.0") + served(guided_decoding_backend="xgrammar"),
        failed("Must set crossKvCacheFraction for encoder-decoder model"),
        vllm("--speculative-model org/draft", "0.5.4"),
    ],
    silent=[
        built().replace("Qwen2ForCausalLM", "DecoderModel") + served(cross_kv_cache_fraction=0.5),
        built(speculative_decoding_mode=2) + served(enable_kv_cache_reuse="true"),
        built(speculative_decoding_mode=1) + served(),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2419"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.NEEDS_SETTING)
