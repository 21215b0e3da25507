"""Two features are on that this release cannot run together.

Examples are prefix caching with a sliding window in vLLM's V0 engine, speculative decoding with pipeline parallelism,
streaming with beam search, and LoRA with SGLang's radix cache. Most pairs hold for a range of releases. A pair that
the newest release allows is foretold only when the inputs give the version.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, request, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built() + served(kv_cache_onboard_blocks="false"),
            expect="kv_cache_onboard_blocks is false on an engine with paged context FMHA",
        ),
        Example(
            built() + served(cross_kv_cache_fraction=0.5),
            expect="cross_kv_cache_fraction is set for a decoder-only model",
        ),
        Example(
            built("0.12.0", max_beam_width=2) + served(max_beam_width=2, max_attention_window_size=2048),
            expect="Beam search is combined with an attention window below the longest",
        ),
        Example(
            built("0.7.1", max_beam_width=2) + served(max_beam_width=2) + request(beam_width=2, stream=True),
            expect="The request combines streaming with beam search",
        ),
        Example(
            '{"batch_size": 2, "requests": [{"messages": [1], "lora_name": "a"}, {"messages": [1], "lora_name": "b"}]}',
            expect="Requests in one batch use different LoRA adapters",
        ),
        Example(built() + served(cross_kv_cache_fraction="${cross_kv_cache_fraction}"), expect=None),
        Example(
            '{"requests": [{"messages": [1], "lora_name": "a"}, {"messages": [1], "lora_name": "b"}]}', expect=None
        ),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/140",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/2814",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.CONFLICT)
