"""TensorRT-LLM: LoRA adapters."""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import is_on
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.features import Quoted
from inspectors.facts.topics.lora import LoraKey, LoraSign
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]

# The builder completes attn_q, attn_k and attn_v from any one of them.
_QKV = ("attn_q", "attn_k", "attn_v", "attn_qkv")
_MODULES = {
    **dict.fromkeys(("q_proj", "k_proj", "v_proj"), _QKV),
    "o_proj": ("attn_dense",),
    "gate_proj": ("mlp_h_to_4h", "mlp_gate_up", "moe_h_to_4h"),
    "up_proj": ("mlp_gate", "mlp_gate_up", "moe_gate"),
    "down_proj": ("mlp_4h_to_h", "moe_4h_to_h"),
}


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    plugin = settings.get("*.lora_plugin", Origin.ENGINE) or settings.get("lora_plugin use_lora_plugin", Origin.BUILD)
    if not (on := settings.get("*.lora_config.max_lora_rank *.lora_config.lora_dir", Origin.LAUNCH) or is_on(plugin)):
        return
    yield Fact(LoraKey.ON, True, Standing.DERIVED, on.evidence)
    for origin in (Origin.LAUNCH, Origin.ENGINE, Origin.BUILD):
        if (rank := settings.get("*.max_lora_rank", origin)) and (limit := rank.whole):
            yield Fact(LoraKey.MAX_RANK, limit, origin.standing, rank.evidence, rank.spelling)


def _missing_modules(s: Backend) -> Found | None:
    # A command's flag gives only the first of its values, so the engine's config is needed.
    built = s.settings.get("*.lora_target_modules", Origin.ENGINE)
    names = set(re.findall(r"\w+", str(built.value))) if built and built.value else set()
    for modules in (adapter.modules for adapter in s.adapters if adapter.modules and names):
        wanted = (_MODULES[name] for name in modules.text.split(", ") if name in _MODULES)
        if lacking := next((choices[0] for choices in wanted if not names.intersection(choices)), None):
            return {"module": Quoted(lacking, modules.evidence), "engine": built}
    return None


_ROWS = (
    Row(
        LoraSign.OFF,
        "The request uses a LoRA adapter, but the engine was built without the LoRA plugin",
        "Such an engine has no inputs for adapter weights, so the adapter is not applied.",
        "Rebuild with --lora_plugin auto, --lora_target_modules and --max_lora_rank.",
        when=lambda s: {
            "asked": s.settings.get("*.lora_task_id", Origin.REQUEST),
            "engine": s.not_built("lora_plugin use_lora_plugin"),
        },
    ),
    Row(
        LoraSign.MODULES,
        "The adapter has weights for {module}, which is not among the engine's lora_target_modules",
        "An engine has LoRA inputs only for the modules that it was built with, so the request fails.",
        "Rebuild with {module} and the adapter's other modules in --lora_target_modules, or pass the adapter as "
        "--lora_dir and leave that flag out.",
        "lora module {module:word} not enabled for this model",
        _missing_modules,
        late=True,
    ),
    Row(
        LoraSign.FEATURE,
        "The adapter's weights have another data type than the engine",
        "They are used without conversion, so the request fails.",
        "Convert the adapter again with hf_lora_convert.py --storage-type at the engine's dtype. For bfloat16, also "
        "change lora_weights to TYPE_BF16 in each config.pbtxt.",
        "Expected lora weights to be the same data type as base model",
    ),
    Row(
        LoraSign.NOT_FOUND,
        "LoRA task {task} is not in the cache, and the request does not carry its weights",
        "The cache starts empty, even for an adapter given to the build as --lora_dir, and evicts old adapters.",
        "Send lora_weights and lora_config (from hf_lora_convert.py) with lora_task_id {task} once, and again after "
        "each restart. Raise lora_cache_host_memory_bytes if it was evicted; from 0.19, lora_prefetch_dir preloads it.",
        "LoRA task {task} not found in cache",
    ),
    Row(
        LoraSign.NOT_FOUND,
        "The request has LoRA weights and no lora_task_id",
        "The id is the adapter's key in the cache, and is required.",
        "Send a lora_task_id that is unique to the adapter.",
        "lora_task_id must be set for LoRA inference",
    ),
    Row(
        LoraSign.CACHE_FULL,
        "The LoRA cache is too small for the adapters in use",
        "An adapter takes whole pages, and one that a request is using cannot be evicted. The host cache is 1 GB and "
        "the GPU cache 5% of free memory by default.",
        "Raise lora_cache_host_memory_bytes and lora_cache_gpu_memory_fraction in the LLM's config.pbtxt, and set "
        "lora_cache_max_adapter_size to the largest rank. In the LLM API, raise max_loras and max_cpu_loras.",
        ("in PEFT cache{:text}Cache is full", "Cache is full. There are no done tasks to evict"),
    ),
)

TOPIC = topic_of(
    _ROWS,
    Backend,
)._replace(spellings={LoraKey.MAX_RANK: "--max_lora_rank"}, derive=_derive)
