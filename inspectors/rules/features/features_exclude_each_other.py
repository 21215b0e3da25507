"""Two features are on that this release cannot run together.

Examples are prefix caching with a sliding window in vLLM's V0 engine, speculative decoding with pipeline parallelism,
streaming with beam search, and LoRA with SGLang's radix cache. Most pairs hold for a range of releases. A pair that
the newest release allows is foretold only when the inputs give the version.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import built, request, served, sglang, vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            'Assertion `!(srcMmaLayout && dstMmaLayout) && "Unexpected mma -> mma layout conversion"\' failed.',
            expect="Chunked prefill or prefix caching is on",
        ),
        Example(
            model_config(sliding_window=4096) + vllm("--enable-prefix-caching", "0.6.3", "./model"),
            expect="Prefix caching is on for a model with a sliding window",
        ),
        Example(
            vllm("--async-scheduling -pp 2", "0.12.0"),
            expect="Asynchronous scheduling is combined with pipeline parallelism",
        ),
        Example(
            vllm("--speculative-model org/draft --enable-chunked-prefill", "0.5.4"),
            expect="Speculative decoding and chunked prefill are both on",
        ),
        Example(
            sglang("--enable-hierarchical-cache --disable-radix-cache"),
            expect="--enable-hierarchical-cache is combined with --disable-radix-cache",
        ),
        Example(
            sglang("--pp-size 2 --speculative-algorithm EAGLE"),
            expect="Pipeline parallelism is combined with speculative decoding or mixed",
        ),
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
            "AssertionError: speculative decoding currently do not support guided_decoding",
            expect="Guided decoding is combined with speculative decoding or a multimodal",
        ),
        Example(
            '{"batch_size": 2, "requests": [{"messages": [1], "lora_name": "a"}, {"messages": [1], "lora_name": "b"}]}',
            expect="Requests in one batch use different LoRA adapters",
        ),
        Example(model_config(sliding_window=4096) + vllm("--enable-prefix-caching", "0.8.5", "./model"), expect=None),
        Example(model_config(sliding_window=4096) + "vllm serve ./model --enable-prefix-caching", expect=None),
        Example(vllm("--async-scheduling -pp 2", "0.16.0"), expect=None),
        Example(sglang("--enable-hierarchical-cache"), expect=None),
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
