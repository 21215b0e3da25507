"""A feature is in use without a setting that it depends on.

An encoder-decoder engine needs `cross_kv_cache_fraction`, the target of external speculative decoding needs KV cache
reuse, lookahead decoding needs its three sizes, and guided decoding in Triton needs the tokenizer's details.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built().replace("Qwen2ForCausalLM", "DecoderModel") + served(cross_kv_cache_fraction=""),
            expect="An encoder-decoder model is served without cross_kv_cache_fraction",
        ),
        Example(
            built(speculative_decoding_mode=2) + served(enable_kv_cache_reuse="false"),
            expect="The target model of speculative decoding runs with KV cache reuse off",
        ),
        Example(
            built("0.19.0") + served(decoding_mode="lookahead"),
            expect="Lookahead decoding is used without its three sizes",
        ),
        Example(built("0.19.0") + served(guided_decoding_backend="xgrammar"), expect="guided_decoding_backend is set"),
        Example(
            failed("Must set crossKvCacheFraction for encoder-decoder model"),
            expect="An encoder-decoder model is served without cross_kv_cache_fraction",
        ),
        Example(built().replace("Qwen2ForCausalLM", "DecoderModel") + served(cross_kv_cache_fraction=0.5), expect=None),
        Example(built(speculative_decoding_mode=2) + served(enable_kv_cache_reuse="true"), expect=None),
        Example(built(speculative_decoding_mode=1) + served(), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2419"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.NEEDS_SETTING)
