"""Edge-LLM's engine config, request and output files, and commands."""

from inspectors.facts.deployment import Output
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.formats.json_text import JsonDocument
from inspectors.formats.shell import Command
from inspectors.runtimes.common.exchanges import SAMPLING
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
}
_BUILT = {
    Key.MAX_BATCH_SIZE: "max_batch_size maxBatchSize",
    Key.MAX_INPUT_LEN: "max_input_len maxInputLen",
    Key.MAX_SEQ_LEN: "max_kv_cache_capacity maxKVCacheCapacity",
    Key.TP: "tp_size",
}


def read_json(document: JsonDocument) -> Reading | None:
    source = document.text.name
    if document.get("builder_config", "max_image_tokens"):
        return Reading(source, Kind.MENTION, RUNTIMES)  # the vision engine, which has no KV cache
    if document.get("edgellm_version") or document.get("builder_config", "max_kv_cache_capacity"):
        reading = Reading(source, Kind.ENGINE, RUNTIMES)
        reading.add_json(document, (), _ENGINE, Standing.BUILT)
        reading.add_json(document, ("builder_config",), _BUILT, Standing.BUILT)
        for name in ("num_mamba_layers", "kv_layer_configs"):
            if document.get(name):
                reading.add(Key.UNSIZED, f"layers of several kinds ({name})", Standing.BUILT, document.quote(name))
        return reading
    if document.get("requests", 0, "messages") or "save_system_prompt_kv_cache" in document.root:
        return _read_requests(document)
    if isinstance(document.get("responses", 0, "output_text"), str):
        paths = (("responses", index, "output_text") for index in range(min(len(document.root["responses"]), 20)))
        outputs = [Output(str(document.get(*path)), document.quote(*path)) for path in paths]
        return Reading(source, Kind.RESPONSE, RUNTIMES, outputs=outputs)
    return None


def _read_requests(document: JsonDocument) -> Reading:
    reading = Reading(document.text.name, Kind.REQUEST, RUNTIMES)
    reading.add_json(document, (), SAMPLING, Standing.CONFIGURED)
    # One request with the flag is enough: it is set for that request's whole batch.
    flags = (path for path in document.spans if path[-1] == "save_system_prompt_kv_cache")
    if path := next((path for path in flags if document.get(*path) is True), None):
        reading.add(Key.SAVE_SYSTEM_PROMPT, True, Standing.CONFIGURED, document.quote(*path))
    return reading


def read_build(command: Command) -> Reading | None:
    if not command.options:
        return None
    reading = Reading(command.evidence.source, Kind.BUILD, RUNTIMES)
    reading.add_options(command, {**_BUILT, Key.KV_DTYPE: "kv_cache_quantization"}, Standing.REQUESTED)
    if option := command.option("fp8_kv_cache"):
        reading.add(Key.KV_DTYPE, "fp8", Standing.REQUESTED, option.evidence, option.spelling)
    return reading


COMMANDS = {
    "llm_inference": lambda command: read_launch(command, "edge-llm", {Key.ENGINE_PATH: "engineDir"}),
    **dict.fromkeys(("llm_build", "tensorrt-edgellm-export-llm", "tensorrt-edgellm-quantize-llm"), read_build),
}
