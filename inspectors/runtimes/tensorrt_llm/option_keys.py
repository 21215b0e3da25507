"""The keys of the options YAML, and which of them a misspelt key stands for."""

import re

from inspectors.runtimes.spelling import closest_name

_CACHE = "kv_cache_config"
# Releases keep adding keys, so one that is not here is judged only when it is a misspelling of one that is.
_SECTIONS = {
    _CACHE: "enable_block_reuse max_tokens max_attention_window sink_token_length free_gpu_memory_fraction dtype "
    "host_cache_size onboard_blocks cross_kv_cache_fraction secondary_offload_min_priority event_buffer_max_size "
    "attention_dp_events_gather_period_ms enable_partial_reuse copy_on_partial_reuse use_uvm max_gpu_total_bytes "
    "mamba_ssm_cache_dtype tokens_per_block use_kv_cache_manager_v2 max_util_for_resume disk_cache_size",
    "cuda_graph_config": "batch_sizes max_batch_size enable_padding",
    "moe_config": "backend max_num_tokens load_balancer disable_finalize_fusion use_low_precision_moe_combine",
}
_TOP_LEVEL = (
    "enable_chunked_prefill enable_attention_dp disable_overlap_scheduler print_iter_log enable_iter_perf_stats "
    "enable_iter_req_stats return_perf_metrics enable_autotuner trust_remote_code tensor_parallel_size "
    "pipeline_parallel_size moe_expert_parallel_size moe_tensor_parallel_size max_batch_size max_num_tokens "
    "max_seq_len max_input_len max_beam_width kv_cache_config cuda_graph_config moe_config speculative_config "
    "scheduler_config cache_transceiver_config attention_dp_config torch_compile_config guided_decoding_backend "
    "attn_backend num_postprocess_workers allreduce_strategy stream_interval"
)
_TOP_LEVEL_SIMILARITY = 0.94
"""One letter wrong. The top has far more keys than are listed here, and some differ from these by a word."""
# The names that flags, Triton's backend, other runtimes and earlier releases give to the same settings.
_OTHER_NAMES = {
    _CACHE: {
        "kv_cache_free_gpu_memory_fraction": "free_gpu_memory_fraction",
        "kv_cache_free_gpu_mem_fraction": "free_gpu_memory_fraction",
        "gpu_memory_utilization": "free_gpu_memory_fraction",
        "enable_kv_cache_reuse": "enable_block_reuse",
        "enable_prefix_caching": "enable_block_reuse",
        "max_tokens_in_paged_kv_cache": "max_tokens",
        "kv_cache_dtype": "dtype",
    },
    "cuda_graph_config": {"padding_enabled": "enable_padding"},
}


def intended_key(section: str, name: str) -> str | None:
    """The key that a wrong one under this heading stands for."""
    known = _SECTIONS.get(section, "").split()
    if name in known:
        return None
    return _OTHER_NAMES.get(section, {}).get(name) or closest_name(name, known, 0.88)


def intended_top_level_key(name: str) -> str | None:
    known = _TOP_LEVEL.split()
    return None if name in known else closest_name(name, known, _TOP_LEVEL_SIMILARITY)


def misspelt_keys_in(content: str) -> list[str]:
    """Misspelt keys of the top level, by which an options file that has no other key is still recognised."""
    return list(filter(intended_top_level_key, dict.fromkeys(re.findall(r"(?m)^(\w{8,40}):", content))))
