"""The neutral vocabulary: every runtime's spelling of a setting maps to one of these keys."""

import math
from enum import Enum, StrEnum
from typing import Self

from inspectors.facts.errors import InputError
from inspectors.facts.safe_text import shorten
from inspectors.facts.units import format_bytes, parse_number, parse_size

Value = int | float | bool | str | tuple[int, ...] | None


class Unit(Enum):
    SMALL = "a count of layers, heads or ranks"
    COUNT = "count"
    TOKENS = "tokens"
    BYTES = "bytes"
    NUMBER = "number"
    FLAG = "flag"
    TEXT = "text"
    DTYPE = "dtype"
    LIST = "list"


class Key(StrEnum):
    label: str
    unit: Unit

    def __new__(cls, value: str, label: str = "", unit: Unit = Unit.TEXT) -> Self:
        key = str.__new__(cls, value)
        key._value_, key.label, key.unit = value, label, unit
        return key

    # What runs
    RUNTIME_VERSION = "runtime_version", "Runtime version"
    RUNTIME_BEFORE = "runtime_before", "Runtime is older than"
    ENGINE_VERSION = "engine_version", "Engine built by version"
    SERVER_VERSION = "server_version", "Server version"
    SERVER_READY = "server_ready", "Server is ready", Unit.FLAG
    CONTAINER = "container", "Container release"
    BACKEND = "backend", "Back end"
    LLM_BACKEND = "llm_backend", "Server backend"
    SETTINGS_FILE = "settings_file", "Settings read from"
    BUILD_COMMAND = "build_command", "Built with"
    GPU_NAME = "gpu_name", "GPU"
    WSL = "wsl", "Runs under WSL", Unit.FLAG

    # The model
    MODEL_NAME = "model_name", "Model"
    MODEL_PATH = "model_path", "Model path"
    ENGINE_PATH = "engine_path", "Engine path"
    ARCHITECTURE = "architecture", "Architecture"
    LAYERS = "layers", "Layers", Unit.SMALL
    ATTENTION_LAYERS = "attention_layers", "Attention layers", Unit.SMALL
    HEADS = "heads", "Query heads", Unit.SMALL
    KV_HEADS = "kv_heads", "KV heads", Unit.SMALL
    KV_HEADS_BY_LAYER = "kv_heads_by_layer", "KV heads by layer", Unit.LIST
    HEAD_SIZE = "head_size", "Head size", Unit.SMALL
    HIDDEN_SIZE = "hidden_size", "Hidden size", Unit.COUNT
    CONTEXT = "context", "Trained context", Unit.TOKENS
    SLIDING_WINDOW = "sliding_window", "Trained sliding window", Unit.TOKENS
    UNSIZED = "unsized", "Cache layout that is not sized"
    DTYPE = "dtype", "Data type", Unit.DTYPE
    QUANTIZATION = "quantization", "Weight quantisation"

    # The layout
    TP = "tp", "Tensor parallel", Unit.SMALL
    PP = "pp", "Pipeline parallel", Unit.SMALL
    CP = "cp", "Context parallel", Unit.SMALL
    WORLD_SIZE = "world_size", "Processes (world size)", Unit.SMALL
    SPLIT_ROLE = "split_role", "Prefill or decode role"

    # Limits and switches
    MAX_BATCH_SIZE = "max_batch_size", "Largest batch", Unit.COUNT
    MAX_SEQ_LEN = "max_seq_len", "Longest sequence", Unit.TOKENS
    MAX_INPUT_LEN = "max_input_len", "Longest input, as built", Unit.TOKENS
    INPUT_LIMIT = "input_limit", "Longest input accepted", Unit.TOKENS
    MAX_BATCHED_TOKENS = "max_batched_tokens", "Tokens in one step", Unit.TOKENS
    MAX_BEAM_WIDTH = "max_beam_width", "Beam width", Unit.COUNT
    BATCHING = "batching", "Batching"
    SCHEDULER = "scheduler", "Scheduler policy"
    PAGED_KV = "paged_kv", "Paged KV cache", Unit.FLAG
    PAGED_FMHA = "paged_fmha", "Paged context FMHA", Unit.FLAG
    KV_REUSE = "kv_reuse", "KV cache reuse", Unit.FLAG
    CHUNKED_CONTEXT = "chunked_context", "Chunked context", Unit.FLAG
    EXCLUDE_INPUT = "exclude_input", "Prompt left out of the output", Unit.FLAG

    # The KV pool
    KV_DTYPE = "kv_dtype", "KV cache type", Unit.DTYPE
    BLOCK_SIZE = "block_size", "Block size", Unit.TOKENS
    FRACTION = "fraction", "Memory fraction", Unit.NUMBER
    MAX_KV_TOKENS = "max_kv_tokens", "KV token cap", Unit.TOKENS
    WINDOWS = "windows", "Attention window", Unit.LIST
    TOKEN_BYTES = "token_bytes", "KV bytes per token", Unit.BYTES
    KV_BUDGET = "kv_budget", "Memory given to the KV pool", Unit.BYTES
    POOL_BLOCKS = "pool_blocks", "KV pool", Unit.COUNT
    POOL_TOKENS = "pool_tokens", "KV pool capacity", Unit.TOKENS
    POOL_BYTES = "pool_bytes", "KV pool size", Unit.BYTES

    # One GPU's memory at start-up
    TOTAL_MEMORY = "total_memory", "GPU memory", Unit.BYTES
    ENGINE_BYTES = "engine_bytes", "Engine (weights)", Unit.BYTES
    CONTEXT_BYTES = "context_bytes", "Execution context", Unit.BYTES
    BUFFER_BYTES = "buffer_bytes", "Runtime buffers", Unit.BYTES
    DECODER_BYTES = "decoder_bytes", "Decoder", Unit.BYTES
    FREE_MEMORY = "free_memory", "Free before the KV pool", Unit.BYTES
    TRANSFER_BYTES = "transfer_bytes", "KV transfer buffers", Unit.BYTES

    # Sampling: what the model's authors ship, and what a request sends
    SHIPPED_BY = "shipped_by", "Sampling defaults of"
    SHIPPED_TEMPERATURE = "shipped_temperature", "Model's temperature", Unit.NUMBER
    SHIPPED_TOP_P = "shipped_top_p", "Model's top_p", Unit.NUMBER
    SHIPPED_TOP_K = "shipped_top_k", "Model's top_k", Unit.NUMBER
    SHIPPED_PENALTY = "shipped_penalty", "Model's repetition penalty", Unit.NUMBER
    TEMPERATURE = "temperature", "Request's temperature", Unit.NUMBER
    TOP_P = "top_p", "Request's top_p", Unit.NUMBER
    TOP_K = "top_k", "Request's top_k", Unit.NUMBER
    PENALTY = "penalty", "Request's repetition penalty", Unit.NUMBER
    STREAM = "stream", "Request streams", Unit.FLAG
    SAVE_SYSTEM_PROMPT = "save_system_prompt", "Request saves the system prompt's KV", Unit.FLAG

    def coerce(self, raw: object) -> Value:
        """`raw` as this key's kind of value. Raises InputError when it cannot be one."""
        match self.unit:
            case Unit.SMALL:
                return _whole(raw, 1, 4096)
            case Unit.COUNT | Unit.TOKENS:
                return _whole(raw, 1, 2**40)
            case Unit.BYTES:
                return _whole(parse_size(raw).bytes if isinstance(raw, str) else raw, 0, 2**50)
            case Unit.NUMBER:
                return _number(raw)
            case Unit.FLAG:
                return _flag(raw)
            case Unit.LIST:
                items = raw if isinstance(raw, list | tuple) else str(raw).split(",")
                return tuple(_whole(item, 0, 2**40) for item in items)
            case Unit.DTYPE:
                name = shorten(str(raw), 40).lower().removeprefix("torch.")
                return _DTYPES.get(name, name)
        return shorten(str(raw), 300)

    def format(self, value: Value) -> str:  # type: ignore[override]
        if value is None:
            return "unknown"
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, tuple):
            return ", ".join(f"{item:,}" for item in value[:8]) + (", …" if len(value) > 8 else "")
        if isinstance(value, str):
            return value
        if self.unit is Unit.BYTES:
            return format_bytes(value)
        if self.unit is Unit.NUMBER:
            return f"{value:g}"
        return f"{value:,}" + (" tokens" if self.unit is Unit.TOKENS else " blocks" if self is Key.POOL_BLOCKS else "")


_DTYPES = {
    **dict.fromkeys(("fp16", "half", "khalf"), "float16"),
    **dict.fromkeys(("fp32", "float"), "float32"),
    **dict.fromkeys(("kfp8", "fp8_e4m3", "fp8_e5m2", "float8_e4m3fn"), "fp8"),
    "bf16": "bfloat16",
}
_FLAGS = {
    **dict.fromkeys(("true", "1", "on", "yes", "enable"), True),
    **dict.fromkeys(("false", "0", "off", "no", "disable"), False),
}


def _whole(raw: object, least: int, most: int) -> int:
    if isinstance(raw, str):
        digits = raw.strip().removeprefix("-")
        raw = int(raw) if digits.isdecimal() and len(digits) < 30 else raw
    elif isinstance(raw, float) and raw.is_integer():
        raw = int(raw)
    if isinstance(raw, bool) or not isinstance(raw, int) or not least <= raw <= most:
        bounds = f"from {least} to {most:,}" if isinstance(raw, int) and raw > most else f"of {least} or more"
        raise InputError(f"{shorten(repr(raw), 40)} is not a whole number {bounds}")
    return raw


def _number(raw: object) -> float:
    number = parse_number(shorten(str(raw), 40))
    if not math.isfinite(number):
        raise InputError(f"{number} is not a finite number")
    return number


def _flag(raw: object) -> bool:
    try:
        return _FLAGS[str(raw).lower()]
    except KeyError:
        raise InputError(f"{shorten(repr(raw), 40)} is neither true nor false") from None
