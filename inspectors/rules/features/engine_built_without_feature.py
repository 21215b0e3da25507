"""A setting or a request needs something that the engine was not built with.

In-flight batching needs the GPT attention plugin, packed input and a paged KV cache. Returning logits needs
`gather_context_logits` or `gather_generation_logits`, and `gpu_weights_percent` below 1 needs weight streaming.
Editing the engine's config.json does not add any of them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built(plugins={"paged_kv_cache": False}) + served(),
            expect="In-flight batching is on, but the engine lacks the GPT attention",
        ),
        Example(
            built(plugins={"remove_input_padding": False}) + served(),
            expect="In-flight batching is on, but the engine lacks the GPT attention",
        ),
        Example(
            "python build.py --model_dir m --use_gpt_attention_plugin float16 --remove_input_padding\n" + served(),
            expect="In-flight batching is on, but the engine lacks the GPT attention",
        ),
        Example(
            failed("TrtGptModelInflightBatching requires GPT attention plugin with packed input and paged KV cache."),
            expect="In-flight batching is on, but the engine lacks the GPT attention",
        ),
        Example(
            built(gather_context_logits=False) + request(return_context_logits=True),
            expect="The request asks for context logits",
        ),
        Example(
            "trtllm-build --checkpoint_dir c\n" + served() + request(return_generation_logits=True),
            expect="The request asks for generation logits",
        ),
        Example(
            built(weight_streaming=False) + served(gpu_weights_percent=0.5), expect="gpu_weights_percent is below 1"
        ),
        Example(built(plugins={"paged_kv_cache": False}) + served(gpt_model_type="V1"), expect=None),
        Example(built(kv_cache_type="DISABLED", plugins={"paged_kv_cache": False}) + served(), expect=None),
        Example("python build.py --model_dir m --use_inflight_batching\n" + served(), expect=None),
        Example(built(gather_context_logits=False) + request(return_context_logits=False), expect=None),
        Example(
            "trtllm-build --checkpoint_dir c --gather_all_token_logits\n"
            + served()
            + request(return_context_logits=True),
            expect=None,
        ),
        Example(built(weight_streaming=False) + served(gpu_weights_percent=1.0), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/91"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.NOT_BUILT_IN)
