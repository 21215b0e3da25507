"""Edge-LLM's engine config and commands."""

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.values import Mixer
from inspectors.formats.json_text import JsonDocument
from inspectors.formats.shell import Command
from inspectors.runtimes.reading import Kind, Reading, read_launch

RUNTIMES = frozenset({"edge-llm"})

_ENGINE = {
    Key.ENGINE_VERSION: "edgellm_version",
    Key.LAYERS: "num_hidden_layers",
    Key.HEADS: "num_attention_heads",
    Key.KV_HEADS: "num_key_value_heads",
    Key.HEAD_SIZE: "head_dim",
    Key.HIDDEN_SIZE: "hidden_size",
    Key.KV_DTYPE: "kv_cache_dtype",
    Key.VOCAB: "vocab_size",
    Key.MLP_SIZE: "intermediate_size",
    Key.STATE_HEADS: "recurrent_state_num_heads mamba_num_heads",
    Key.STATE_HEAD_SIZE: "recurrent_state_head_dim mamba_head_dim",
    Key.STATE_SIZE: "recurrent_state_size ssm_state_size",
    Key.STATE_DTYPE: "recurrent_state_dtype",
    Key.CONV_KERNEL: "conv_kernel",
}
_BUILT = {
    Key.MAX_BATCH_SIZE: "max_batch_size maxBatchSize",
    Key.MAX_INPUT_LEN: "max_input_len maxInputLen",
    Key.MAX_SEQ_LEN: "max_kv_cache_capacity maxKVCacheCapacity",
    Key.TP: "tp_size",
}
_VISION = {RequestKey.IMAGE_TOKENS: "max_image_tokens", RequestKey.TOKENS_PER_IMAGE: "max_image_tokens_per_image"}
_VISION_FLAGS = {RequestKey.IMAGE_TOKENS: "maxImageTokens", RequestKey.TOKENS_PER_IMAGE: "maxImageTokensPerImage"}


def read_json(document: JsonDocument) -> Reading | None:
    source = document.text.name
    if document.get("builder_config", "max_image_tokens"):
        reading = Reading(source, Kind.MENTION, RUNTIMES, RUNTIMES)  # the vision engine, which has no KV cache
        for key, name in _VISION.items():
            if value := document.get("builder_config", name):
                reading.add(key, value, Standing.BUILT, document.quote("builder_config", name), name)
        return reading
    if document.get("edgellm_version") or document.get("builder_config", "max_kv_cache_capacity"):
        reading = Reading(source, Kind.ENGINE, RUNTIMES)
        reading.add_json(document, (), _ENGINE, Standing.BUILT)
        reading.add_json(document, ("builder_config",), _BUILT, Standing.BUILT)
        if document.get("builder_config", "max_kv_pool_pages"):
            reading.add_json(document, ("builder_config",), {Key.FORCED_BLOCKS: "max_kv_pool_pages"}, Standing.BUILT)
        _read_layers(document, reading)
        return reading
    return None


def _read_layer_configs(document: JsonDocument, reading: Reading, configs: list[object], depth: int) -> None:
    """The list leaves out layers that keep no cache, so it may be shorter than the model."""
    evidence = document.quote("kv_layer_configs")
    layers = [each if isinstance(each, dict) else {} for each in configs]
    windows = [layer.get("kv_cache_capacity") for layer in layers]
    mixers = ""
    for layer, window in zip(layers, windows, strict=True):
        if window:
            mixers += Mixer.SLIDING
        else:
            mixers += Mixer.FULL if layer else Mixer.RECURRENT
    reading.add(Key.MIXERS, mixers.ljust(depth, Mixer.NONE), Standing.BUILT, evidence)
    without_cache = [0] * (depth - len(layers))
    for key, name in ((Key.KV_HEADS_BY_LAYER, "num_kv_heads"), (Key.HEAD_SIZE_BY_LAYER, "head_dim")):
        reading.add(key, [layer.get(name, 0) for layer in layers] + without_cache, Standing.BUILT, evidence, name)
    if any(windows):
        reading.add(Key.SLIDING_WINDOW, next(filter(None, windows)), Standing.BUILT, evidence)


def _read_layers(document: JsonDocument, reading: Reading) -> None:
    depth, built = reading.count(Key.LAYERS) or 0, Standing.BUILT
    configs, attention = document.get("kv_layer_configs"), document.get("num_attention_layers")
    if isinstance(configs, list) and 0 < len(configs) <= depth:
        _read_layer_configs(document, reading, configs, depth)
    elif isinstance(attention, int) and 0 <= attention < depth:
        mixers = Mixer.FULL * attention
        recurrent = document.get("num_linear_attn_layers") or document.get("num_mamba_layers")
        if isinstance(recurrent, int):
            mixers += Mixer.RECURRENT * min(recurrent, depth)
        reading.add(Key.MIXERS, mixers.ljust(depth, Mixer.NONE), built, document.quote("num_attention_layers"))
    heads, head_size, size = (reading.count(key) for key in (Key.STATE_HEADS, Key.STATE_HEAD_SIZE, Key.STATE_SIZE))
    if heads and head_size and size and isinstance(channels := document.get("conv_dim"), int):
        reading.add(Key.STATE_GROUPS, (channels - heads * head_size) // (2 * size), built, document.quote("conv_dim"))


def _read_vision_build(command: Command) -> Reading | None:
    reading = Reading(command.evidence.source, Kind.MENTION, RUNTIMES, RUNTIMES)
    for key, name in _VISION_FLAGS.items():
        if (option := command.option(name)) and (option.value or "").isdecimal():
            reading.add(key, option.value, Standing.REQUESTED, option.evidence, option.spelling)
    return reading if reading.facts else None


def read_build(command: Command) -> Reading | None:
    if not command.options and len(command.arguments) != 2:
        return None
    reading = Reading(command.evidence.source, Kind.BUILD, RUNTIMES)
    more = {Key.KV_DTYPE: "kv_cache_quantization", Key.FORCED_BLOCKS: "maxKVPoolPages", Key.MODEL_PATH: "model_dir"}
    reading.add_options(command, {**_BUILT, **more}, Standing.REQUESTED)
    if command.program == "tensorrt-edgellm-export" and command.arguments:
        reading.add(Key.MODEL_PATH, command.arguments[0], Standing.REQUESTED, command.evidence)
    if option := command.option("fp8_kv_cache"):
        reading.add(Key.KV_DTYPE, "fp8", Standing.REQUESTED, option.evidence, option.spelling)
    return reading


COMMANDS = {
    "visual_build": _read_vision_build,
    "llm_inference": lambda command: read_launch(command, "edge-llm", {Key.ENGINE_PATH: "engineDir"}),
    "llm_build": read_build,
    "tensorrt-edgellm-export": read_build,
    "tensorrt-edgellm-export-llm": read_build,
    "tensorrt-edgellm-quantize": read_build,
    "tensorrt-edgellm-quantize-llm": read_build,
}
