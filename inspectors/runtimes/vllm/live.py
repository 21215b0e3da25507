"""What a running vLLM says of itself."""

from collections.abc import Mapping

from inspectors.facts.keys import Key
from inspectors.facts.live.readings import Latency, LiveModel
from inspectors.runtimes.live_interface import Details, LiveInterface
from inspectors.runtimes.live_models import count_in
from inspectors.runtimes.series import Minus, Plus, Ranks, Series, measure, series, total

_V0_LOG_INTERVAL = 10.0


def _finished(reasons: str) -> Series:
    name = "vllm:request_success_total"
    return series(name, finished_reason=reasons, or_zero=Series(name))


def _answered(status: str) -> Series:
    """Monitors and scanners send GETs, or ask for paths that have no handler."""
    name = "http_requests_total"
    return series(name, method="POST", handler="/.*", status=status, or_zero=series(name, status=".+"))


def _complete(model: LiveModel, settings: Mapping[str, str]) -> None:
    v0 = model.paused_requests is not None  # only the V0 engine swaps
    if v0:
        model.gauges_lag = _V0_LOG_INTERVAL
    size, tokens = count_in(settings, "block_size"), count_in(settings, "kv_cache_size_tokens")
    blocks = (count_in(settings, "num_gpu_blocks") or 0) // (len(model.ranks) or 1)  # it is the sum over the engines
    if blocks and model.kv_usage is not None:
        model.kv_used_blocks = round(model.kv_usage * (blocks if v0 else blocks - 1))  # V1 sets one block aside
    # A hybrid model's layers draw on the pool in groups, so its blocks times their size is not its capacity.
    # V0 has no such groups; of V1, only the releases that give the capacity let us tell.
    product = blocks * size if blocks and size else None
    recurrent = "mamba_block_size" in settings or "mamba_page_size_padded" in settings
    hybrid = recurrent or bool(tokens and product and abs(tokens - product) > 0.05 * product)
    model.kv_max_blocks, model.kv_block_size = blocks or None, None if hybrid else size
    model.kv_max_tokens = tokens or (product if v0 else None)


LIVE = LiveInterface(
    how_to_enable="vLLM serves /metrics on its own port unless it was started with --disable-log-stats.",
    marks={"vllm:": "model_name"},  # inside Triton, the label is `model`
    rank_label="engine",
    measures={
        "success_count": total(_finished("stop|length|repetition")),
        # A request that ends in "error" is also answered with 500, unless it streams: so the larger count holds.
        "failure_count": total(
            Plus((_answered("5.."), Minus(_finished("error"), _answered("5..")), _finished("abort")))
        ),
        "cancelled_count": total(_finished("abort")),
        "rejected_count": total(_answered("4..")),
        "preemptions": total("vllm:num_preemptions_total"),
        "prompt_tokens": total("vllm:prompt_tokens_total"),
        "generated_tokens": total("vllm:generation_tokens_total"),
        "reuse_hits": total("vllm:prefix_cache_hits_total", "vllm:gpu_prefix_cache_hits_total"),
        "reuse_queries": total("vllm:prefix_cache_queries_total", "vllm:gpu_prefix_cache_queries_total"),
        "iterations": total("vllm:iteration_tokens_total_count"),
        "active_requests": measure("vllm:num_requests_running"),
        "waiting_requests": measure("vllm:num_requests_waiting"),
        "paused_requests": measure("vllm:num_requests_swapped"),
        "kv_usage": measure("vllm:kv_cache_usage_perc", "vllm:gpu_cache_usage_perc", ranks=Ranks.MAX),
        "reuse_rate": measure("vllm:gpu_prefix_cache_hit_rate", ranks=Ranks.MEAN),
    },
    histograms={
        Latency.FIRST_TOKEN: (Series("vllm:time_to_first_token_seconds"),),
        Latency.PER_TOKEN: (Series("vllm:inter_token_latency_seconds"), Series("vllm:time_per_output_token_seconds")),
        Latency.QUEUE: (Series("vllm:request_queue_time_seconds"),),
        Latency.REQUEST: (Series("vllm:e2e_request_latency_seconds"),),
    },
    awake=series("vllm:engine_sleep_state", sleep_state="awake"),
    settings={
        Key.MODEL_PATH: "root",
        Key.MAX_SEQ_LEN: "max_model_len",
        Key.FRACTION: "gpu_memory_utilization",
        Key.KV_BUDGET: "kv_cache_memory_bytes",
        Key.KV_DTYPE: "cache_dtype",
        Key.BLOCK_SIZE: "block_size",
        Key.KV_REUSE: "enable_prefix_caching",
        Key.FORCED_BLOCKS: "num_gpu_blocks_override",
        Key.POOL_TOKENS: "kv_cache_size_tokens",
    },
    other_settings="num_gpu_blocks mamba_block_size mamba_page_size_padded",
    infos=("vllm:cache_config_info",),
    complete=_complete,
    harmless=frozenset({"GET /metrics", "GET /health", "GET /version"}),
    owner="vllm",
    health_path="/health",
    details=Details(("/version",)),
)
