"""The metrics of a running trtllm-serve. Its /metrics route is never read, since reading it consumes the records."""

from collections.abc import Mapping

from inspectors.facts.keys import Key
from inspectors.facts.live.readings import Latency, LiveModel
from inspectors.runtimes.live_interface import Details, LiveInterface
from inspectors.runtimes.series import Minus, Over, Plus, Ranks, Series, measure, series, total

_BLOCKS, _USED = Series("trtllm_kv_cache_max_blocks"), Series("trtllm_kv_cache_used_blocks")
# "Running" counts every request that the executor holds, including those that wait for KV blocks.
_HELD, _SCHEDULED = Series("trtllm_num_requests_running"), Series("trtllm_num_scheduled_requests")
_MISSED = Series("trtllm_kv_cache_missed_blocks_total")
_REUSED = series("trtllm_kv_cache_reused_blocks_total", or_zero=_MISSED)


def _spellings(name: str) -> tuple[Series, Series]:
    """The first releases with these metrics gave them no prefix."""
    return Series(f"trtllm_{name}"), series(name, engine_type=".+")


def _errors(status: str) -> Series:
    """Unknown until the first error: releases without this counter look the same."""
    name = "trtllm_request_error_total"
    return series(name, http_code=status, or_zero=Series(name))


def _complete(model: LiveModel, settings: Mapping[str, str]) -> None:
    if model.kv_max_blocks and model.kv_block_size:
        model.kv_max_tokens = model.kv_max_blocks * model.kv_block_size


LIVE = LiveInterface(
    how_to_enable="Set `return_perf_metrics: true` and `enable_iter_perf_stats: true` in trtllm-serve's YAML options. "
    "They appear with its first request, and older releases give latencies only.",
    marks={"trtllm_": "", "request_success_total": "engine_type", "e2e_request_latency_seconds": "engine_type"},
    rank_label="dp_rank",
    copy_labels=("pid",),
    gauges_lag=None,
    measures={
        "success_count": total(*_spellings("request_success_total")),
        "failure_count": total(_errors("5..")),
        "rejected_count": total(_errors("4..")),
        "prompt_tokens": total("trtllm_prompt_tokens_total"),
        "generated_tokens": total("trtllm_generation_tokens_total"),
        "reuse_hits": total(_REUSED),
        "reuse_queries": total(Plus((_MISSED, _REUSED))),
        "active_requests": measure(_SCHEDULED, _HELD),
        "waiting_requests": measure(Plus((Series("trtllm_num_requests_waiting"), Minus(_HELD, _SCHEDULED)))),
        "paused_requests": measure("trtllm_num_paused_requests"),
        "max_requests": measure("trtllm_max_num_active_requests"),
        "kv_usage": measure(Over(_USED, _BLOCKS), "trtllm_kv_cache_utilization", ranks=Ranks.MAX),
        "kv_used_blocks": measure(_USED, ranks=Ranks.MAX),
        "kv_max_blocks": measure(_BLOCKS, ranks=Ranks.MAX),
        "kv_block_size": measure("trtllm_kv_cache_tokens_per_block", ranks=Ranks.MAX),
        "reuse_rate": measure("trtllm_kv_cache_hit_rate", ranks=Ranks.MEAN),
    },
    histograms={
        Latency.FIRST_TOKEN: _spellings("time_to_first_token_seconds"),
        Latency.PER_TOKEN: _spellings("time_per_output_token_seconds"),
        Latency.QUEUE: _spellings("request_queue_time_seconds"),
        Latency.REQUEST: _spellings("e2e_request_latency_seconds"),
    },
    settings={
        Key.MODEL_PATH: "model",
        Key.TP: "tensor_parallel_size",
        Key.PP: "pipeline_parallel_size",
        Key.EP: "expert_parallel_size",
        Key.MAX_SEQ_LEN: "max_model_len",
        Key.FRACTION: "free_gpu_memory_fraction",
        Key.DTYPE: "dtype",
        Key.KV_DTYPE: "cache_dtype",
        Key.KV_REUSE: "enable_block_reuse",
        Key.GPU_NAME: "gpu_type",
    },
    infos=("trtllm_model_config_info", "trtllm_parallel_config_info", "trtllm_kv_cache_config_info"),
    complete=_complete,
    # Not /metrics or /perf_metrics, which hand each record out once.
    harmless=frozenset({"GET /prometheus/metrics", "GET /health", "GET /version"}),
    owner="tensorrt_llm",
    metrics_path="/prometheus/metrics",
    health_path="/health",
    details=Details(("/version",)),
)
