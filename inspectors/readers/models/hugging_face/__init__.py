"""Hugging Face config.json and generation_config.json."""

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.formats.json_text import JsonDocument
from inspectors.readers.models.hugging_face.config import Config
from inspectors.readers.models.hugging_face.layers import read_layers
from inspectors.readers.models.hugging_face.quantisation import read_quantisation
from inspectors.readers.models.hugging_face.widths import read_widths
from inspectors.runtimes.reading import Kind, Reading

_LANGUAGE_SECTIONS = (("text_config",), ("llm_config",), ("language_config",), ("thinker_config", "text_config"))

_SHAPE = {
    Key.MODEL_TYPE: "model_type",
    Key.LAYERS: "num_hidden_layers n_layer n_layers num_layers",
    Key.HIDDEN_SIZE: "hidden_size n_embd d_model dim",
    Key.HEADS: "num_attention_heads n_head n_heads num_heads",
    Key.KV_HEADS: "n_head_kv num_kv_heads num_key_value_heads multi_query_group_num num_attention_groups",
    Key.HEAD_SIZE: "head_dim attention_head_dim kv_channels hidden_size_per_head",
    Key.CONTEXT: "max_position_embeddings n_positions max_seq_len seq_length max_sequence_length model_max_length",
    Key.DTYPE: "dtype torch_dtype",
}
_ROPE = {
    Key.ROPE_TYPE: "rope_type type",
    Key.ROPE_FACTOR: "factor",
    Key.ROPE_CONTEXT: "original_max_position_embeddings",
}


def read_model_config(document: JsonDocument) -> Reading | None:
    section = next((path for path in _LANGUAGE_SECTIONS if isinstance(document.get(*path), dict)), ())
    reading, declared = Reading(document.text.name, Kind.MODEL), Standing.DECLARED
    config = Config(document, section, reading)
    if "quant_algo" in str(document.get("quantization")) and not config.find(_SHAPE[Key.LAYERS]):
        # This is ModelOpt's hf_quant_config.json.
        read_quantisation(document, ("quantization",), reading)
        return reading
    sized = any(name in config.own for key in (Key.LAYERS, Key.HEADS) for name in _SHAPE[key].split())
    if not (sized or section or ("architectures" in config.own and "model_type" in config.own)):
        return None

    if section:
        reading.add_json(document, (), {Key.DTYPE: _SHAPE[Key.DTYPE]}, declared)
    if document.get("_name_or_path"):
        reading.add_json(document, (), {Key.MODEL_PATH: "_name_or_path"}, declared)
    for key, names in _SHAPE.items():
        if key is not Key.LAYERS or not config.own.get("layers_block_type") or config.find(names):
            config.copy(key, names)
        else:
            config.put(key, len(config.items("layers_block_type")), "layers_block_type")
    reading.add_json(document, (*section, "attn_config"), {Key.KV_HEADS: "kv_n_heads"}, declared)
    if isinstance(architecture := document.get("architectures", 0), str):
        reading.add(Key.ARCHITECTURE, architecture, declared, document.quote("architectures"))
    if config.get("multi_query") is True and not config.get("new_decoder_architecture"):
        config.put(Key.KV_HEADS, 1, "multi_query")
    if rope := config.find("rope_scaling rope_parameters"):
        reading.add_json(document, (*section, rope), _ROPE, declared)
        if reading.has(Key.ROPE_TYPE) and not reading.has(Key.ROPE_CONTEXT):
            config.copy(Key.ROPE_CONTEXT, _ROPE[Key.ROPE_CONTEXT])
    places = [(*at, name) for at in ((), section) for name in ("quantization_config", "compression_config")]
    read_quantisation(document, next((path for path in places if document.get(*path)), places[0]), reading)

    if document.whole:
        reading.complete_shape(declared)
    read_layers(config)
    if document.whole and config.layers and config.hidden:
        read_widths(config)
    return reading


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
