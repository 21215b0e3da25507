"""A setting or a request needs something that the engine was not built with.

In-flight batching needs the GPT attention plugin, packed input and a paged KV cache. Returning logits needs
`gather_context_logits` or `gather_generation_logits`, and `gpu_weights_percent` below 1 needs weight streaming.
Editing the engine's config.json does not add any of them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built(plugins={"paged_kv_cache": False}) + served(),
        built(plugins={"remove_input_padding": False}) + served(),
        "python build.py --model_dir m --use_gpt_attention_plugin float16 --remove_input_padding\n" + served(),
        failed("TrtGptModelInflightBatching requires GPT attention plugin with packed input and paged KV cache."),
        built(gather_context_logits=False) + request(return_context_logits=True),
        "trtllm-build --checkpoint_dir c\n" + served() + request(return_generation_logits=True),
        built(weight_streaming=False) + served(gpu_weights_percent=0.5),
    ],
    silent=[
        built(plugins={"paged_kv_cache": False}) + served(gpt_model_type="V1"),
        built(kv_cache_type="DISABLED", plugins={"paged_kv_cache": False}) + served(),
        "python build.py --model_dir m --use_inflight_batching\n" + served(),
        built(gather_context_logits=False) + request(return_context_logits=False),
        "trtllm-build --checkpoint_dir c --gather_all_token_logits\n" + served() + request(return_context_logits=True),
        built(weight_streaming=False) + served(gpu_weights_percent=1.0),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/91"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.NOT_BUILT_IN)
