"""In-flight batching is on for an engine that was not built for it.

It needs the GPT attention plugin, packed input and a paged KV cache. Editing the engine's config.json does not add any
of them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import Item, among, is_off
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key

REFUSED = Message("TrtGptModelInflightBatching requires GPT attention", runtime="tensorrt-llm")


def _missing_feature(backend: Backend) -> Item | None:
    if backend.architecture("encoder", "bert", "mamba") or among(backend.built("kv_cache_type"), "disabled"):
        return None
    if off := is_off(backend.built("gpt_attention_plugin")) or is_off(backend.built("remove_input_padding")):
        return off
    if backend.facts.text(Key.BUILD_COMMAND) == "build.py" and not backend.built("use_inflight_batching"):
        unpaged = None if among(backend.built("kv_cache_type"), "paged") else backend.not_built("paged_kv_cache")
        return unpaged or backend.not_built("remove_input_padding")
    return is_off(backend.built("paged_kv_cache")) or among(backend.built("kv_cache_type"), "continuous")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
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
        Example(built(plugins={"paged_kv_cache": False}) + served(gpt_model_type="V1"), expect=None),
        Example(built(kv_cache_type="DISABLED", plugins={"paged_kv_cache": False}) + served(), expect=None),
        Example("python build.py --model_dir m --use_inflight_batching\n" + served(), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/91"],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    inflight = among(backend.parameter("gpt_model_type"), "inflight_batching inflight_fused_batching")
    missing = _missing_feature(backend)
    if subject.confirmed or (inflight and missing):
        yield error(
            title="In-flight batching is on, but the engine lacks the GPT attention plugin, packed input or a paged KV "
            "cache",
            explanation="In-flight batching needs all three, and each is fixed when the engine is built. The model "
            "does not load.",
            fix="Rebuild the engine with --gpt_attention_plugin auto --remove_input_padding enable --paged_kv_cache "
            "enable (later --kv_cache_type paged); with an old build.py, add --use_inflight_batching. Before 0.20, "
            "setting gpt_model_type to V1 avoids the rebuild, at the cost of static batching.",
            evidence=[inflight, missing],
            certainty=LIKELY,
        )
