"""Two features are on that this release cannot run together.

Examples are prefix caching with a sliding window in vLLM's V0 engine, speculative decoding with pipeline parallelism,
streaming with beam search, and LoRA with SGLang's radix cache. Most pairs hold for a range of releases. A pair that
the newest release allows is foretold only when the inputs give the version.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import built, request, served, sglang, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        'Assertion `!(srcMmaLayout && dstMmaLayout) && "Unexpected mma -> mma layout conversion"\' failed.',
        model_config(sliding_window=4096) + vllm("--enable-prefix-caching", "0.6.3", "./model"),
        vllm("--async-scheduling -pp 2", "0.12.0"),
        vllm("--speculative-model org/draft --enable-chunked-prefill", "0.5.4"),
        sglang("--enable-hierarchical-cache --disable-radix-cache"),
        sglang("--pp-size 2 --speculative-algorithm EAGLE"),
        built() + served(kv_cache_onboard_blocks="false"),
        built() + served(cross_kv_cache_fraction=0.5),
        built("0.12.0", max_beam_width=2) + served(max_beam_width=2, max_attention_window_size=2048),
        built("0.7.1", max_beam_width=2) + served(max_beam_width=2) + request(beam_width=2, stream=True),
        "AssertionError: speculative decoding currently do not support guided_decoding",
        '{"batch_size": 2, "requests": [{"messages": [1], "lora_name": "a"}, {"messages": [1], "lora_name": "b"}]}',
    ],
    silent=[
        model_config(sliding_window=4096) + vllm("--enable-prefix-caching", "0.8.5", "./model"),
        model_config(sliding_window=4096) + "vllm serve ./model --enable-prefix-caching",
        vllm("--async-scheduling -pp 2", "0.16.0"),
        sglang("--enable-hierarchical-cache"),
        built() + served(cross_kv_cache_fraction="${cross_kv_cache_fraction}"),
        '{"requests": [{"messages": [1], "lora_name": "a"}, {"messages": [1], "lora_name": "b"}]}',
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/140",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/2814",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.CONFLICT)
