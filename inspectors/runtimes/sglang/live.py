"""What a running SGLang says of itself."""

from collections.abc import Mapping

from inspectors.facts.keys import Key
from inspectors.facts.live.readings import Latency, LiveModel
from inspectors.runtimes.live_interface import Details, LiveInterface
from inspectors.runtimes.live_models import count_in
from inspectors.runtimes.series import Plus, Ranks, Series, measure, series, total

_FINISHED, _PROMPT_TOKENS = Series("sglang:num_requests_total"), Series("sglang:prompt_tokens_total")
_CAPACITY = Series("sglang:max_total_num_tokens")
_ABORTED = series("sglang:num_aborted_requests_total", or_zero=_FINISHED)


def _answered(status: str) -> Series:
    name = "sglang:http_responses_total"
    return series(name, method="POST", status_code=status, or_zero=series(name, status_code=".+"))


def _requests(name: str) -> Series:
    """With priority scheduling, the total stands beside a count for each priority."""
    return series(name, priority="")


def _complete(model: LiveModel, settings: Mapping[str, str]) -> None:
    model.kv_max_tokens = model.kv_max_tokens or count_in(settings, "max_total_num_tokens")
    model.kv_block_size = model.kv_block_size or count_in(settings, "page_size")
    if model.kv_max_tokens and model.kv_block_size:
        model.kv_max_blocks = model.kv_max_tokens // model.kv_block_size


LIVE = LiveInterface(
    how_to_enable="Start SGLang with --enable-metrics.",
    marks={"sglang:": ""},
    rank_label="dp_rank",
    copy_labels=("tp_rank", "pp_rank", "moe_ep_rank"),
    gauges_lag=30.0,  # how often an idle scheduler sets them
    measures={
        "success_count": total(_FINISHED),
        "failure_count": total(Plus((_answered("5.."), _ABORTED))),
        "cancelled_count": total(_ABORTED),
        "rejected_count": total(_answered("4..")),
        # The counter came in 0.5.7, with this gauge. Before it, retractions were counted as each request ended.
        "preemptions": total(
            series("sglang:num_retracted_requests_total", or_zero=Series("sglang:decode_sum_seq_lens")),
            "sglang:num_retractions_sum",
        ),
        "prompt_tokens": total(_PROMPT_TOKENS),
        "generated_tokens": total("sglang:generation_tokens_total"),
        "reuse_hits": total(series("sglang:cached_tokens_total", or_zero=_PROMPT_TOKENS)),
        "reuse_queries": total(_PROMPT_TOKENS),
        # The token counters above move only when a request ends; these tokens show that a long one is under way.
        "iterations": total("sglang:realtime_tokens_total", "sglang:inter_token_latency_seconds_count"),
        "active_requests": measure(_requests("sglang:num_running_reqs")),
        "waiting_requests": measure(_requests("sglang:num_queue_reqs")),
        "kv_usage": measure("sglang:token_usage", ranks=Ranks.MAX),
        "kv_max_tokens": measure(_CAPACITY, ranks=Ranks.MIN),
        "kv_block_size": measure("sglang:page_size", ranks=Ranks.MAX),
        "reuse_rate": measure("sglang:cache_hit_rate", ranks=Ranks.MEAN),
    },
    histograms={
        Latency.FIRST_TOKEN: (Series("sglang:time_to_first_token_seconds"),),
        Latency.PER_TOKEN: (
            Series("sglang:inter_token_latency_seconds"),
            Series("sglang:time_per_output_token_seconds"),
        ),
        Latency.QUEUE: (Series("sglang:queue_time_seconds"),),
        Latency.REQUEST: (Series("sglang:e2e_request_latency_seconds"),),
    },
    settings={
        Key.MODEL_PATH: "model_path",
        Key.TP: "tp_size",
        Key.PP: "pp_size",
        Key.DP: "dp_size",
        Key.EP: "ep_size",
        Key.ATTENTION_DP_ON: "enable_dp_attention",
        Key.MAX_SEQ_LEN: "max_model_len context_length",
        Key.MAX_BATCH_SIZE: "max_running_requests",
        Key.FRACTION: "mem_fraction_static",
        Key.DTYPE: "dtype",
        Key.QUANTIZATION: "quantization",
        Key.KV_DTYPE: "kv_cache_dtype",
        Key.BLOCK_SIZE: "page_size",
        Key.MAX_KV_TOKENS: "max_total_tokens",
        Key.POOL_TOKENS: "max_total_num_tokens",
        Key.KV_REUSE: "enable_radix_cache",
    },
    opposites={"disable_radix_cache": "enable_radix_cache"},
    complete=_complete,
    # Not /health, which generates a token.
    harmless=frozenset({"GET /metrics", "GET /ready", "GET /server_info", "GET /get_server_info"}),
    owner="sglang",
    health_path="/ready",
    details=Details(("/server_info", "/get_server_info")),
)
