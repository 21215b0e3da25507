"""The TensorRT-LLM backend's `parameters`, converted as the backend converts them."""

import re

from inspectors.facts.keys import Key
from inspectors.facts.values import Unit
from inspectors.facts.versions import Span

PARAMETERS = {
    "gpt_model_type": Key.BATCHING,
    "gpt_model_path": Key.ENGINE_PATH,
    "max_beam_width": Key.MAX_BEAM_WIDTH,
    "max_tokens_in_paged_kv_cache": Key.MAX_KV_TOKENS,
    "kv_cache_free_gpu_mem_fraction": Key.FRACTION,
    "max_attention_window_size": Key.WINDOWS,
    "kv_cache_host_memory_bytes": Key.HOST_CACHE,
    "enable_kv_cache_reuse": Key.KV_REUSE,
    "enable_chunked_context": Key.CHUNKED_CONTEXT,
    "batch_scheduler_policy": Key.SCHEDULER,
    "exclude_input_in_output": Key.EXCLUDE_INPUT,
}
TEMPLATE_NAMES = {"batching_strategy": "gpt_model_type", "engine_dir": "gpt_model_path"}

_KEYS = {
    Span(): "gpt_model_type gpt_model_path max_beam_width max_tokens_in_paged_kv_cache kv_cache_free_gpu_mem_fraction "
    "batch_scheduler_policy enable_trt_overlap",
    Span(before="0.8"): "max_num_sequences",
    Span("0.6", "0.7"): "max_kv_cache_length",
    Span("0.6"): "exclude_input_in_output",
    Span("0.7"): "max_attention_window_size enable_kv_cache_reuse",
    Span("0.8"): "normalize_log_probs gpu_device_ids enable_chunked_context",
    Span("0.9", "0.10"): "worker_path",
    Span("0.9"): "medusa_choices decoding_mode lora_cache_optimal_adapter_size lora_cache_max_adapter_size "
    "lora_cache_gpu_memory_fraction lora_cache_host_memory_bytes",
    Span("0.10"): "kv_cache_host_memory_bytes kv_cache_onboard_blocks sink_token_length executor_worker_path "
    "gpu_weights_percent iter_stats_max_iterations request_stats_max_iterations stats_check_period_ms "
    "cancellation_check_period_ms",
    Span("0.11"): "encoder_model_path",
    Span("0.12", "0.15"): "multiBlockMode enableContextFMHAFP32Acc",
    Span("0.13"): "participant_ids recv_poll_period_ms",
    Span("0.14"): "cross_kv_cache_fraction",
    Span("0.15"): "speculative_decoding_fast_logits cuda_graph_mode cuda_graph_cache_size multi_block_mode "
    "enable_context_fmha_fp32_acc",
    Span("0.16"): "eagle_choices",
    Span("0.19"): "tokenizer_dir xgrammar_tokenizer_info_path guided_decoding_backend num_nodes lora_prefetch_dir "
    "lookahead_window_size lookahead_ngram_size lookahead_verification_set_size",
}
READ_IN = {name: span for span, names in _KEYS.items() for name in names.split()}
"""The releases whose C++ backend reads each key."""

# Any other quoted placeholder fails to convert, and the backend quietly uses its default.
REQUIRED_BY_LLM = ("gpt_model_type", "gpt_model_path")
REQUIRED_BY_TOKENIZER = ("tokenizer_dir",)

_BOOLEANS = {
    **dict.fromkeys(("True", "true", "TRUE", "1"), True),
    **dict.fromkeys(("False", "false", "FALSE", "0"), False),
}
_INTEGER = re.compile(r"\s*[-+]?\d{1,30}")
_FLOAT = re.compile(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?")
_MAX_INT32, _MAX_BYTES = 2**31, 2**50


def convert(key: Key, text: str, python_backend: bool) -> tuple[object, bool]:
    """The value that the backend gets (None for its default), and whether that is what the text says.

    The C++ backend reads as much of a number as it can: `100,000` is 100. The Python one takes all or nothing.
    """
    if key.unit is Unit.TEXT:
        return text, True
    if key.unit is Unit.FLAG:
        if python_backend:
            return text.lower() in ("1", "true"), text.lower() in ("1", "true", "0", "false")
        return _BOOLEANS.get(text), text in _BOOLEANS
    if key.unit is Unit.LIST:
        items = [_INTEGER.fullmatch(item.strip()) for item in text.split(",")]
        return ([int(item[0]) for item in items if item], True) if all(items) else (None, False)
    is_float = key.unit is Unit.NUMBER
    if not (found := (_FLOAT if is_float else _INTEGER).match(text)):
        return None, False
    value, rest = float(found[0]) if is_float else int(found[0]), text[found.end() :].strip()
    if (python_backend and rest) or abs(value) >= (_MAX_BYTES if key.unit is Unit.BYTES else _MAX_INT32):
        return None, False
    return value, not rest or bool(re.fullmatch(r"\.0*|f", rest))
