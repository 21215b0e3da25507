"""What kind each layer is, and the shape of what it caches."""

import re

from inspectors.facts.keys import Key
from inspectors.facts.values import Mixer
from inspectors.readers.models.hugging_face.config import Config

_WORDS = {
    **dict.fromkeys(("full_attention", "attention", "global", "deepseek_sparse_attention"), Mixer.FULL),
    **dict.fromkeys(("sliding_attention", "sliding_window"), Mixer.SLIDING),
    **dict.fromkeys(("linear_attention", "mamba", "conv"), Mixer.RECURRENT),
    **dict.fromkeys(("mlp", "moe"), Mixer.NONE),
    "chunked_attention": Mixer.CHUNKED,
}
_LETTERS = {"M": Mixer.RECURRENT, "*": Mixer.FULL, "-": Mixer.NONE, "E": Mixer.NONE}
_RECURRENT_ONLY = ("mamba", "mamba2", "falcon_mamba")
_WINDOW_NEEDS_SWITCH = ("qwen2", "qwen3")

_UNSIZED = {
    "a compressed cache": "compress_ratios sparse_attention_config swa_kv_lora_rank index_kpool",
    "indexers that layers share": "indexer_types index_topk_pattern index_skip_topk_offset",
    "layers of a kind that it does not know": "block_types mixer_types attention_types per_layer_config",
    "layers that share a cache": "use_cla",
    "layers that run several times": "total_ut_steps num_loops zero_expert_num",
    "cross attention": "is_encoder_decoder cross_attention_layers",
}
_RECURRENT_KEY = re.compile(r"mamba|ssm|rwkv|lightning|linear_.*(head|attn)|^conv_|(^|_)state_size|d_state")


def read_layers(config: Config) -> None:
    all_own = ["full"] * len(config.items("indexer_types")) or None
    for what, names in _UNSIZED.items():
        if present := [name for name in names.split() if config.own.get(name) and config.items(name) != all_own]:
            config.refuse(what, *present)
    _read_mla(config)
    has_state = _read_state(config)
    mixers, source = _mixers(config)
    recurrent = Mixer.RECURRENT in mixers or Mixer.BOTH in mixers
    hints = [name for name, value in config.own.items() if value and _RECURRENT_KEY.search(name)]
    if (recurrent and not has_state) or (hints and not recurrent and not source):
        config.refuse("recurrent layers of a kind that it does not know", *(hints or [source]))
    if set(mixers) - {Mixer.FULL}:
        config.put(Key.MIXERS, mixers, source)
    if Mixer.SLIDING in mixers or (not mixers and _slides(config)):
        config.copy(Key.SLIDING_WINDOW, "sliding_window sliding_window_size")
    if Mixer.CHUNKED in mixers:
        config.copy(Key.ATTENTION_CHUNK, "attention_chunk_size")
    config.copy(Key.SHARED_LAYERS, "num_kv_shared_layers")
    config.copy(Key.DRAFT_LAYERS, "num_nextn_predict_layers mtp_num_hidden_layers")
    _read_layer_shapes(config, mixers)
    _read_searched_layers(config)


def _slides(config: Config) -> bool:
    switch = config.own.get("use_sliding_window", not config.model_type.startswith(_WINDOW_NEEDS_SWITCH))
    return bool(config.number("sliding_window") and switch)


def _mixers(config: Config) -> tuple[str, str]:
    """A letter for each layer, and the key that says so. No key means that all attend in full."""
    indexes = range(config.layers)

    def where(full: list[bool], other: Mixer, source: str) -> tuple[str, str]:
        return "".join(Mixer.FULL if is_full else other for is_full in full), source

    def every(name: str, other: Mixer) -> tuple[str, str]:
        return where([(index + 1) % config.number(name) == 0 for index in indexes], other, name)

    for name, table in (("hybrid_override_pattern", _LETTERS), ("layer_types", _WORDS), ("layers_block_type", _WORDS)):
        if isinstance(kinds := config.get(name), list | str) and kinds:
            if unknown := sorted({str(kind) for kind in kinds} - table.keys()):
                config.refuse(f"layers of the kind {unknown[0]}", name)
                return "", name
            # A list may go on for the draft layers.
            mixers = "".join(table[kind] for kind in kinds[: config.layers or None])
            return mixers if _slides(config) else mixers.replace(Mixer.SLIDING, Mixer.FULL), name
    if config.model_type in _RECURRENT_ONLY or config.model_type == "falcon_h1":
        return (Mixer.BOTH if config.model_type == "falcon_h1" else Mixer.RECURRENT) * config.layers, "model_type"
    if found := config.find("attn_layer_indices full_attn_idxs"):
        return where([index in config.items(found) for index in indexes], Mixer.RECURRENT, found)
    if isinstance(full := config.document.get(*config.section, "linear_attn_config", "full_attn_layers"), list):
        return where([index + 1 in full for index in indexes], Mixer.RECURRENT, "linear_attn_config")
    if period := config.number("attn_layer_period"):
        offset = config.number("attn_layer_offset")
        return where([index % period == offset for index in indexes], Mixer.RECURRENT, "attn_layer_period")
    if kinds := config.items("attn_type_list"):
        return where([kind == 1 for kind in kinds], Mixer.RECURRENT, "attn_type_list")
    if config.number("full_attention_interval"):
        return every("full_attention_interval", Mixer.RECURRENT)
    if kinds := config.items("hybrid_layer_pattern"):
        return where([not kind for kind in kinds], Mixer.SLIDING, "hybrid_layer_pattern")
    if config.number("attention_chunk_size"):
        if kinds := config.items("no_rope_layers"):
            return where([not kind for kind in kinds], Mixer.CHUNKED, "no_rope_layers")
        if config.number("no_rope_layer_interval"):
            return every("no_rope_layer_interval", Mixer.CHUNKED)
        config.refuse("chunked attention in layers that it cannot tell", "attention_chunk_size")
    if not _slides(config):
        return Mixer.FULL * config.layers, ""
    if isinstance(pattern := config.get("sliding_window_pattern"), str) and pattern:
        full = [pattern[index % len(pattern)] == "G" for index in indexes]
        return where(full, Mixer.SLIDING, "sliding_window_pattern")
    if config.number("sliding_window_pattern"):
        return every("sliding_window_pattern", Mixer.SLIDING)
    first = config.number("max_window_layers")
    return where([index < first for index in indexes], Mixer.SLIDING, "sliding_window")


def _read_mla(config: Config) -> None:
    """With MLA, the config's KV head count and head size are not those of the cache."""
    if not config.own.get("kv_lora_rank"):
        if config.own.get("index_head_dim"):
            config.refuse("a sparse indexer without MLA", "index_head_dim")
        return
    if config.number("index_topk_freq") > 1:
        config.refuse("indexers that layers share", "index_topk_freq")
    config.reading.drop(Key.KV_HEADS, Key.HEAD_SIZE)
    config.put(Key.KV_HEADS, 1, "kv_lora_rank")
    if size := config.number("qk_nope_head_dim"):
        config.put(Key.HEAD_SIZE, size + config.number("qk_rope_head_dim"), "qk_nope_head_dim")
    config.copy(Key.LATENT_RANK, "kv_lora_rank")
    config.copy(Key.ROPE_SIZE, "qk_rope_head_dim")
    config.copy(Key.QUERY_RANK, "q_lora_rank")
    config.copy(Key.INDEX_SIZE, "index_head_dim")
    config.copy(Key.INDEX_HEADS, "index_n_heads")
    if not config.find("qk_rope_head_dim") and config.document.whole:
        config.refuse("an MLA cache of an unknown width", "kv_lora_rank")


def _read_state(config: Config) -> bool:
    number, alone = config.number, config.model_type in _RECURRENT_ONLY
    inner = number("mamba_d_ssm") or number("mamba_expand expand") * config.hidden
    size, kernel = number("mamba_d_state ssm_state_size state_size"), number("mamba_d_conv conv_kernel")
    heads, head_dim = "mamba_num_heads mamba_n_heads", "mamba_head_dim mamba_d_head"
    if alone:  # with no attention, the plain names are those of the state
        heads, head_dim = f"{heads} num_heads", f"{head_dim} head_dim"
    delta = config.get("linear_attn_config")
    shape: tuple[object, ...]
    if source := config.find("linear_num_value_heads"):
        kind = "gated delta"
        names = ("value_head_dim", "key_head_dim", "num_key_heads", "conv_kernel_dim")
        shape = number(source), *(config.get(f"linear_{name}") for name in names)
    elif isinstance(delta, dict) and "kda_layers" in delta:
        kind, source = "Kimi delta", "linear_attn_config"
        shape = tuple(map(delta.get, ("num_heads", "head_dim", "head_dim", "num_heads", "short_conv_kernel_size")))
    elif (source := config.find(heads)) and size and number(source):
        head_size = number(head_dim) or inner // number(source)
        kind, shape = "Mamba-2", (number(source), head_size, size, number("n_groups mamba_n_groups", 1), kernel)
    elif config.model_type in ("jamba", *_RECURRENT_ONLY) and size and inner:
        kind, source, shape = "Mamba", "model_type", (inner, 1, size, 0, kernel)
    elif source := config.find("conv_L_cache"):
        kind, shape = "convolution", (number("conv_dim", config.hidden), 1, 0, 0, number(source))
    else:
        return False
    keys = (Key.STATE_HEADS, Key.STATE_HEAD_SIZE, Key.STATE_SIZE, Key.STATE_GROUPS, Key.CONV_KERNEL)
    for key, value in zip((Key.STATE_KIND, *keys), (kind, *shape), strict=True):
        config.put(key, value, source)
    config.copy(Key.STATE_DTYPE, "mamba_ssm_dtype mamba_ssm_cache_dtype")
    config.copy(Key.STATE_CHUNK, "mamba_chunk_size chunk_size")
    if alone:  # it has no attention heads, and any count divides over these
        config.reading.drop(Key.HEADS, Key.KV_HEADS, Key.HEAD_SIZE)
        for key in (Key.HEADS, Key.KV_HEADS, Key.HEAD_SIZE):
            config.put(key, 1, "model_type")
    return True


def _read_layer_shapes(config: Config, mixers: str) -> None:
    """Full and sliding layers may have heads of their own."""
    reading = config.reading
    config.copy(Key.VALUE_SIZE, "v_head_dim")
    own_heads = "num_global_key_value_heads" if config.own.get("attention_k_eq_v", True) else ""
    for key, by_layer, of_full, of_sliding in (
        (Key.KV_HEADS, Key.KV_HEADS_BY_LAYER, own_heads, "swa_num_key_value_heads"),
        (Key.HEAD_SIZE, Key.HEAD_SIZE_BY_LAYER, "global_head_dim", "swa_head_dim"),
    ):
        if (source := config.find(f"{of_full} {of_sliding}")) and (usual := reading.count(key)):
            sizes = [config.number(of_sliding if mixer == Mixer.SLIDING else of_full, usual) for mixer in mixers]
            config.put(by_layer, sizes, source)
    if config.get("swa_v_head_dim") not in (None, config.get("v_head_dim")):
        config.refuse("value heads of several sizes", "swa_v_head_dim")


def _read_searched_layers(config: Config) -> None:
    """Architecture-searched models give each layer its own KV heads, or no attention at all."""
    blocks, heads = config.items("block_configs"), config.reading.count(Key.HEADS)
    if not blocks or not heads:
        return
    by_layer = []
    for index in range(len(blocks)):
        group, own, *absent = (
            config.document.get(*config.section, "block_configs", index, "attention", name)
            for name in ("n_heads_in_group", "num_key_value_heads", "no_op", "replace_with_linear")
        )
        own = heads // group if isinstance(group, int) and group > 0 else own
        by_layer.append(own if isinstance(own, int) and not any(absent) else 0)
    if any(by_layer) and len(by_layer) == config.layers:
        config.put(Key.KV_HEADS_BY_LAYER, by_layer, "block_configs")
        config.put(Key.KV_HEADS, max(by_layer), "block_configs")
    else:
        config.refuse("layers of an unknown kind", "block_configs")
