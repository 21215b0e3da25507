"""Triton's metrics for each model, with those that its TensorRT-LLM and vLLM backends add."""

from collections.abc import Mapping

from inspectors.facts.live.readings import Latency, LiveModel
from inspectors.runtimes.live_interface import LiveInterface
from inspectors.runtimes.series import Minus, Over, Plus, Ranks, Series, measure, series, total

_LLM_BACKENDS = ("tensorrtllm", "vllm")
_PROMPT_TOKENS = Series("nv_llm_input_token_len_sum")


def _blocks(kind: str) -> Series:
    return series("nv_trt_llm_kv_cache_block_metrics", kv_cache_block_type=kind)


def _requests(kind: str) -> Series:
    return series("nv_trt_llm_request_metrics", request_type=kind)


def _nanoseconds(stage: str) -> Series:
    return series(f"nv_inference_{stage}_duration_us", scale=1000)


def _complete(model: LiveModel, _: Mapping[str, str]) -> None:
    model.serves_llm |= model.backend in _LLM_BACKENDS
    model.gauges_lag = None if model.serves_llm else 0.0
    if model.serves_llm or model.steps:
        model.batches = {}
    if model.kv_max_blocks and model.kv_block_size:
        model.kv_max_tokens = model.kv_max_blocks * model.kv_block_size


_USED = _blocks("used"), Minus(_blocks("max"), _blocks("free"))

LIVE = LiveInterface(
    how_to_enable="Triton serves its metrics on a port of their own, 8002 by default: name it with --metrics. "
    "Its vLLM backend also needs the parameter REPORT_CUSTOM_METRICS in config.pbtxt.",
    marks={"nv_": ""},
    gauges_lag=None,  # its LLM backends set their gauges only while they run an iteration
    model_label="model",
    version_label="version",
    measures={
        "success_count": total("nv_inference_request_success"),
        "failure_count": total("nv_inference_request_failure"),
        "cancelled_count": total(series("nv_inference_request_failure", reason="CANCELED")),
        "request_ns": total(_nanoseconds("request")),
        "queue_ns": total(_nanoseconds("queue")),
        "compute_ns": total(Plus(tuple(_nanoseconds(f"compute_{part}") for part in ("infer", "input", "output")))),
        "preemptions": total("vllm:num_preemptions_total"),
        "prompt_tokens": total(_PROMPT_TOKENS, "vllm:prompt_tokens_total"),
        "generated_tokens": total("nv_llm_output_token_len_sum", "vllm:generation_tokens_total"),
        "reuse_hits": total(_blocks("reused")),
        "reuse_queries": total(Over(_PROMPT_TOKENS, _blocks("tokens_per"))),
        "iterations": total(
            series("nv_trt_llm_general_metrics", general_type="iteration_counter"), "vllm:iteration_tokens_total_count"
        ),
        "pending_requests": measure("nv_inference_pending_request_count"),
        # TensorRT-LLM's "active" includes the requests that wait for blocks.
        "active_requests": measure(
            _requests("scheduled"),
            Minus(_requests("active"), _requests("waiting")),
            _requests("active"),
            "vllm:num_requests_running",
        ),
        "waiting_requests": measure(
            _requests("waiting"), Minus(_requests("active"), _requests("scheduled")), "vllm:num_requests_waiting"
        ),
        "paused_requests": measure(
            series("nv_trt_llm_inflight_batcher_metrics", inflight_batcher_specific_metric="paused_requests")
        ),
        "max_requests": measure(_requests("max")),
        "kv_usage": measure(
            *(Over(used, _blocks("max")) for used in _USED),
            "vllm:kv_cache_usage_perc",
            "vllm:gpu_cache_usage_perc",
            ranks=Ranks.MAX,
        ),
        "kv_used_blocks": measure(*_USED, ranks=Ranks.MAX),
        "kv_max_blocks": measure(_blocks("max"), ranks=Ranks.MAX),
        "kv_block_size": measure(_blocks("tokens_per"), ranks=Ranks.MAX),
    },
    histograms={
        Latency.FIRST_TOKEN: (
            Series("vllm:time_to_first_token_seconds"),
            series("nv_inference_first_response_histogram_ms", scale=1e-3),
        ),
        Latency.PER_TOKEN: (Series("vllm:time_per_output_token_seconds"),),
        Latency.QUEUE: (Series("vllm:request_queue_time_seconds"),),
        Latency.REQUEST: (Series("vllm:e2e_request_latency_seconds"),),
    },
    summaries={
        Latency.QUEUE: series("nv_inference_queue_summary_us", scale=1e-6),
        Latency.REQUEST: series("nv_inference_request_summary_us", scale=1e-6),
    },
    complete=_complete,
    harmless=frozenset(
        {
            "GET /v2/health/ready",
            "POST /v2/repository/index",
            "GET /v2/models/stats",
            "GET /v2/models/{model}/versions/{version}/config",
            "GET /metrics",
            "GET /health/ready",
            "RPC ServerMetadata",
            "RPC ServerReady",
            "RPC RepositoryIndex",
            "RPC ModelStatistics",
            "RPC ModelConfig",
        }
    ),
    owner="Triton Inference Server",  # its OpenAI front end
    health_path="/health/ready",
    unhealthy=(400, 500),
)
