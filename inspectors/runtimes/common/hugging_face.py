"""Hugging Face config.json and generation_config.json."""

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.reading import Kind, Reading

_LANGUAGE_SECTIONS = (("text_config",), ("llm_config",), ("language_config",), ("thinker_config", "text_config"))

_SHAPE = {
    Key.LAYERS: "num_hidden_layers n_layer n_layers num_layers",
    Key.HIDDEN_SIZE: "hidden_size n_embd d_model dim",
    Key.HEADS: "num_attention_heads n_head n_heads num_heads",
    Key.KV_HEADS: "n_head_kv num_kv_heads num_key_value_heads multi_query_group_num num_attention_groups",
    Key.HEAD_SIZE: "head_dim attention_head_dim kv_channels hidden_size_per_head",
    Key.CONTEXT: "max_position_embeddings n_positions max_seq_len seq_length max_sequence_length",
    Key.DTYPE: "dtype torch_dtype",
}

# A key that a file omits takes its model class's default, which is not always the usual convention.
_CLASS_DEFAULTS: dict[str, dict[Key, int]] = {
    "llama": {Key.LAYERS: 32, Key.HIDDEN_SIZE: 4096, Key.HEADS: 32},
    "mistral": {Key.LAYERS: 32, Key.HIDDEN_SIZE: 4096, Key.HEADS: 32, Key.KV_HEADS: 8},
    "gemma": {Key.HEAD_SIZE: 256},
    "gemma2": {Key.HEADS: 8, Key.KV_HEADS: 4, Key.HEAD_SIZE: 256},
    "gemma3_text": {Key.HEADS: 8, Key.KV_HEADS: 4, Key.HEAD_SIZE: 256},
    "qwen3": {Key.HEAD_SIZE: 128},
    "ernie4_5": {Key.HEAD_SIZE: 128},
}

_UNSIZED = {
    "latent attention": "kv_lora_rank",
    "a compressed cache": "compress_ratios index_head_dim",
    "recurrent layers": "hybrid_override_pattern linear_num_value_heads linear_attn_config mamba_num_heads "
    "mamba_d_state ssm_state_size state_size attn_layer_period attn_type_list conv_L_cache block_types",
    "layers that share a cache": "num_kv_shared_layers use_cla",
    "layers of different sizes": "global_head_dim num_global_key_value_heads swa_num_key_value_heads",
    "cross attention": "is_encoder_decoder cross_attention_layers",
}
_ATTENTION_LAYERS = ("full_attention", "sliding_attention", "chunked_attention", "attention")


def read_model_config(document: JsonDocument) -> Reading | None:
    section = next((path for path in _LANGUAGE_SECTIONS if isinstance(document.get(*path), dict)), ())
    config = document.get(*section)
    sized = any(name in config for key in (Key.LAYERS, Key.HEADS) for name in _SHAPE[key].split())
    if not (sized or section or ("architectures" in config and "model_type" in config)):
        return None

    reading, declared = Reading(document.text.name, Kind.MODEL), Standing.DECLARED
    if section:
        reading.add_json(document, (), {Key.DTYPE: _SHAPE[Key.DTYPE]}, declared)
    reading.add_json(document, (), {Key.MODEL_PATH: "_name_or_path"} if document.get("_name_or_path") else {}, declared)
    reading.add_json(document, section, _SHAPE, declared)
    reading.add_json(document, (*section, "attn_config"), {Key.KV_HEADS: "kv_n_heads"}, declared)
    reading.add_json(document, ("quantization_config",), {Key.QUANTIZATION: "quant_method"}, declared)
    if document.get("quantization_config", "kv_cache_scheme", "num_bits") == 8:
        reading.add(Key.KV_DTYPE, "fp8", declared, document.quote("quantization_config", "kv_cache_scheme"))
    if isinstance(architecture := document.get("architectures", 0), str):
        reading.add(Key.ARCHITECTURE, architecture, declared, document.quote("architectures"))
    if config.get("multi_query") is True and not config.get("new_decoder_architecture"):
        reading.add(Key.KV_HEADS, 1, declared, document.quote(*section, "multi_query"))
    if config.get("sliding_window") and config.get("use_sliding_window") is not False:
        reading.add_json(document, section, {Key.SLIDING_WINDOW: "sliding_window"}, declared)

    if document.whole:
        _read_layer_blocks(document, section, reading)
        for key, value in _CLASS_DEFAULTS.get(str(config.get("model_type")), {}).items():
            if not reading.has(key):
                reading.add(key, value, declared, document.quote(*section, "model_type"))
        reading.complete_shape(declared)
    _note_unsized(document, section, reading)
    return reading


def _read_layer_blocks(document: JsonDocument, section: tuple[str, ...], reading: Reading) -> None:
    """Architecture-searched models give each layer its own KV heads, or no attention at all."""
    blocks, heads = document.get(*section, "block_configs"), reading.count(Key.HEADS)
    if not isinstance(blocks, list) or not heads:
        return
    by_layer = []
    for index in range(len(blocks)):
        group, *absent = (
            document.get(*section, "block_configs", index, "attention", name)
            for name in ("n_heads_in_group", "no_op", "replace_with_linear")
        )
        by_layer.append(heads // group if isinstance(group, int) and group > 0 and not any(absent) else 0)
    evidence = document.quote(*section, "block_configs")
    if any(by_layer):
        reading.add(Key.KV_HEADS_BY_LAYER, by_layer, Standing.DECLARED, evidence)
        reading.add(Key.KV_HEADS, max(by_layer), Standing.DECLARED, evidence)
    else:
        reading.add(Key.UNSIZED, "layers of an unknown kind (block_configs)", Standing.DECLARED, evidence)


def _note_unsized(document: JsonDocument, section: tuple[str, ...], reading: Reading) -> None:
    config = document.get(*section)
    found = [(what, name) for what, names in _UNSIZED.items() for name in names.split() if config.get(name)]
    for name in ("layer_types", "layers_block_type"):
        if isinstance(kinds := config.get(name), list) and any(kind not in _ATTENTION_LAYERS for kind in kinds):
            found.append(("layers other than attention", name))
    if config.get("v_head_dim") not in (None, reading.count(Key.HEAD_SIZE)):
        found.append(("K and V heads of different sizes", "v_head_dim"))
    if found:
        what, name = found[0]
        reading.add(Key.UNSIZED, f"{what} ({name})", Standing.DECLARED, document.quote(*section, name))


def read_generation_config(document: JsonDocument) -> Reading | None:
    own_keys = {"bos_token_id", "eos_token_id", "transformers_version", "_from_model_config"}
    if not own_keys & document.root.keys() or {"messages", "prompt", "text_input"} & document.root.keys():
        return None
    reading = Reading(document.text.name, Kind.GENERATION)
    names = {
        Key.SHIPPED_TEMPERATURE: "temperature",
        Key.SHIPPED_TOP_P: "top_p",
        Key.SHIPPED_TOP_K: "top_k",
        Key.SHIPPED_PENALTY: "repetition_penalty",
    }
    reading.add_json(document, (), names, Standing.DECLARED)
    return reading
