"""The config.json of an engine (legacy or current) and of a checkpoint."""

from itertools import cycle, islice

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.reading import Kind, Reading

RUNTIMES = frozenset({"tensorrt-llm"})

# The bits of a legacy config's quant_mode.
_KV_BITS = {64: "int8", 128: "fp8"}
_WEIGHT_BITS = {1: "INT4 weights", 2: "INT8 weights", 256: "FP8"}

_LIMITS = {
    Key.MAX_BATCH_SIZE: "max_batch_size",
    Key.MAX_BEAM_WIDTH: "max_beam_width",
    Key.MAX_INPUT_LEN: "max_input_len",
    Key.MAX_SEQ_LEN: "max_seq_len",
    Key.MAX_BATCHED_TOKENS: "max_num_tokens",
}
_LEGACY = {
    Key.ARCHITECTURE: "name",
    Key.LAYERS: "num_layers",
    Key.HEADS: "num_heads",
    Key.KV_HEADS: "num_kv_heads",
    Key.HEAD_SIZE: "head_size",
    Key.HIDDEN_SIZE: "hidden_size",
    Key.CONTEXT: "max_position_embeddings",
    Key.DTYPE: "precision",
    Key.VOCAB: "vocab_size",
    Key.MLP_SIZE: "mlp_hidden_size",
    Key.TP: "tensor_parallel",
    Key.PP: "pipeline_parallel",
}
_QUANTIZATION = {Key.QUANTIZATION: "quant_algo", Key.KV_DTYPE: "kv_cache_quant_algo"}
_PRETRAINED = {
    Key.ARCHITECTURE: "architecture",
    Key.LAYERS: "num_hidden_layers",
    Key.HEADS: "num_attention_heads",
    Key.KV_HEADS: "num_key_value_heads",
    Key.HEAD_SIZE: "head_size",
    Key.HIDDEN_SIZE: "hidden_size",
    Key.CONTEXT: "max_position_embeddings",
    Key.DTYPE: "dtype",
    Key.VOCAB: "vocab_size",
    Key.MLP_SIZE: "intermediate_size",
    Key.SPLIT_EMBEDDING: "use_parallel_embedding",
    Key.LATENT_RANK: "kv_lora_rank",
    Key.ROPE_SIZE: "qk_rope_head_dim",
    Key.QUERY_RANK: "q_lora_rank",
}


def read_config(document: JsonDocument) -> Reading | None:
    root = document.root
    if "pretrained_config" in root or "build_config" in root:
        reading = Reading(document.text.name, Kind.ENGINE, RUNTIMES)
        reading.add_json(document, (), {Key.ENGINE_VERSION: "version"}, Standing.BUILT)
        _read_pretrained(document, ("pretrained_config",), reading, Standing.BUILT)
        _read_build(document, ("build_config",), ("build_config", "plugin_config"), reading)
        return reading
    if document.get("builder_config", "num_layers") or "plugin_config" in root or "use_paged_context_fmha" in root:
        return _read_legacy(document)
    if "architecture" in root and "dtype" in root:
        reading = Reading(document.text.name, Kind.CHECKPOINT, RUNTIMES)
        _read_pretrained(document, (), reading, Standing.REQUESTED)
        return reading
    return None


def _read_legacy(document: JsonDocument) -> Reading:
    """This also reads a pasted `plugin_config`, or a few of its lines, which both formats spell alike."""
    reading, section = Reading(document.text.name, Kind.ENGINE, RUNTIMES), ("builder_config",)
    reading.add_json(document, section, _LEGACY, Standing.BUILT)
    _read_build(document, section, ("plugin_config",) if "plugin_config" in document.root else (), reading)
    if "builder_config" in document.root:
        # The per-model build scripts, which write this format, were removed by 0.11.
        reading.add(Key.RUNTIME_BEFORE, "0.11", Standing.DERIVED, document.quote(*section))
    if isinstance(mode := document.get(*section, "quant_mode"), int):
        evidence = document.quote(*section, "quant_mode")
        cache = next((name for bit, name in _KV_BITS.items() if mode & bit), "auto")
        reading.add(Key.KV_DTYPE, cache, Standing.BUILT, evidence)
        if weights := [name for bit, name in _WEIGHT_BITS.items() if mode & bit]:
            reading.add(Key.QUANTIZATION, weights[0], Standing.BUILT, evidence)
    if document.get(*section, "cross_attention"):
        reading.add(Key.UNSIZED, "cross attention", Standing.BUILT, document.quote(*section, "cross_attention"))
    _complete_shape(document, section, reading, Standing.BUILT)
    return reading


def _read_pretrained(document: JsonDocument, section: tuple[str, ...], reading: Reading, standing: Standing) -> None:
    quantization = (*section, "quantization")
    reading.add_json(document, section, _PRETRAINED, standing)
    reading.add_json(
        document, (*section, "mapping"), {Key.TP: "tp_size", Key.PP: "pp_size", Key.CP: "cp_size"}, standing
    )
    reading.add_json(document, quantization, _QUANTIZATION, standing)
    for cache in ("int8", "fp8"):
        if document.get(*quantization, f"{cache}_kv_cache"):
            reading.add(Key.KV_DTYPE, cache, standing, document.quote(*quantization, f"{cache}_kv_cache"))
    unsized = {"cross_attention": "cross attention", "eagle_net_config": "draft layers"}
    if document.get(*section, "architecture") == "DecoderModel":
        unsized = {"architecture": "cross attention"} | unsized
    for name, part in unsized.items():
        if document.get(*section, name):
            reading.add(Key.UNSIZED, f"{part} ({name})", standing, document.quote(*section, name))
    if document.get(*section, "moe", "num_experts"):
        reading.add_json(
            document, (*section, "moe"), {Key.EXPERTS: "num_experts", Key.ACTIVE_EXPERTS: "top_k"}, standing
        )
        reading.add_json(document, section, {Key.EXPERT_SIZE: "moe_intermediate_size intermediate_size"}, standing)
        layers = reading.count(Key.LAYERS) or 0
        reading.add(Key.MLP_BY_LAYER, [0] * layers, standing, document.quote(*section, "moe"))
        if isinstance(size := document.get(*section, "mapping", "moe_ep_size"), int) and size > 1:
            reading.add_json(document, (*section, "mapping"), {Key.EP: "moe_ep_size"}, standing)
    if reading.has(Key.LATENT_RANK):
        reading.drop(Key.KV_HEADS)
        reading.add(Key.KV_HEADS, 1, standing, document.quote(*section, "kv_lora_rank"))
    _complete_shape(document, section, reading, standing)
    _read_layer_kinds(document, section, reading, standing)


def _read_layer_kinds(document: JsonDocument, section: tuple[str, ...], reading: Reading, standing: Standing) -> None:
    """`layer_types` is a repeating pattern; `num_kv_heads_per_layer` lists all layers, or those with attention."""
    layers, kv_heads = reading.count(Key.LAYERS), reading.count(Key.KV_HEADS)
    kinds, per_layer = document.get(*section, "layer_types"), document.get(*section, "num_kv_heads_per_layer")
    kinds, per_layer = (value if isinstance(value, list) else [] for value in (kinds, per_layer))
    if not layers or not kv_heads or not (kinds or per_layer):
        return
    evidence = document.quote(*section, "num_kv_heads_per_layer" if per_layer else "layer_types")
    attends = [kind not in ("recurrent", "linear", "no_op") for kind in islice(cycle(kinds or [""]), layers)]
    if len(per_layer) == layers:
        per_layer = [heads for heads, has_attention in zip(per_layer, attends, strict=True) if has_attention]
    if not any(attends) or len(per_layer) not in (0, sum(attends)):
        reading.add(Key.UNSIZED, "layers that keep no KV cache (layer_types)", standing, evidence)
        return
    heads = iter(per_layer)
    reading.add(
        Key.KV_HEADS_BY_LAYER,
        [next(heads, kv_heads) if has_attention else 0 for has_attention in attends],
        standing,
        evidence,
    )


def _complete_shape(document: JsonDocument, section: tuple[str, ...], reading: Reading, standing: Standing) -> None:
    if document.whole:
        reading.complete_shape(standing)
    elif reading.has(Key.LAYERS):
        # The missing part may have set these, so no default may stand in for them.
        for key in (Key.KV_DTYPE, Key.TP, Key.BLOCK_SIZE):
            reading.add(key, None, Standing.DERIVED, document.quote(*section))


def _read_build(document: JsonDocument, limits: tuple[str, ...], plugins: tuple[str, ...], reading: Reading) -> None:
    built = Standing.BUILT
    reading.add(Key.BACKEND, "engine", built, document.quote(*limits))
    reading.add_json(
        document, limits, {key: name for key, name in _LIMITS.items() if document.get(*limits, name)}, built
    )
    longest_input, longest_output = reading.count(Key.MAX_INPUT_LEN), document.get(*limits, "max_output_len")
    if longest_input and isinstance(longest_output, int) and not reading.has(Key.MAX_SEQ_LEN):
        reading.add(Key.MAX_SEQ_LEN, longest_input + longest_output, built, document.quote(*limits, "max_output_len"))
    reading.add_json(
        document, plugins, {Key.PAGED_FMHA: "use_paged_context_fmha", Key.PAGED_KV: "paged_kv_cache"}, built
    )
    if document.get(*plugins, "tokens_per_block"):  # 0 when the cache is not paged
        reading.add_json(document, plugins, {Key.BLOCK_SIZE: "tokens_per_block"}, built)
    if (kind := document.get(*limits, "kv_cache_type")) and (kind == "PAGED" or not reading.has(Key.PAGED_KV)):
        reading.add(Key.PAGED_KV, kind == "PAGED", built, document.quote(*limits, "kv_cache_type"))
