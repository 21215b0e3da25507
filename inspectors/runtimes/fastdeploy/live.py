"""What a running FastDeploy says of itself. It counts neither preemptions nor failed completions."""

from collections.abc import Mapping

from inspectors.facts.keys import Key
from inspectors.facts.live.readings import Latency, LiveModel
from inspectors.runtimes.live_interface import Details, LiveInterface
from inspectors.runtimes.live_models import count_in
from inspectors.runtimes.series import Minus, Over, Plus, Ranks, Series, measure, total

# Not `gpu_cache_usage_perc`, which counts idle prefix blocks as used, and so stays high on a warm idle server.
# Not `total_block_num` of `cache_config_info`, which is a provisional figure from before the profiling run.
_BLOCKS = Series("fastdeploy:max_gpu_block_num")
_USED = Minus(_BLOCKS, Series("fastdeploy:available_gpu_block_num"))


def _complete(model: LiveModel, settings: Mapping[str, str]) -> None:
    model.kv_block_size = count_in(settings, "block_size")
    if model.kv_max_blocks and model.kv_block_size:
        model.kv_max_tokens = model.kv_max_blocks * model.kv_block_size


LIVE = LiveInterface(
    how_to_enable="FastDeploy serves /metrics on its --metrics-port: name that port with --metrics. "
    "The use of its KV cache can be read from 2.3.",
    marks={"fastdeploy:": ""},
    copy_labels=("pid",),
    measures={
        "success_count": total("fastdeploy:request_success_total"),
        "prompt_tokens": total("fastdeploy:prompt_tokens_total"),
        "generated_tokens": total("fastdeploy:generation_tokens_total"),
        "reuse_hits": total("fastdeploy:prefix_cache_token_num_total"),
        "reuse_queries": total("fastdeploy:prompt_tokens_total"),
        "active_requests": measure("fastdeploy:num_requests_running"),
        # Those that the scheduler has not yet handed to the resource manager are counted apart.
        "waiting_requests": measure(
            Plus((Series("fastdeploy:num_requests_waiting"), Series("fastdeploy:num_requests_queuing")))
        ),
        "max_requests": measure("fastdeploy:max_batch_size"),
        "kv_usage": measure(Over(_USED, _BLOCKS), ranks=Ranks.MAX),
        "kv_used_blocks": measure(_USED, ranks=Ranks.MAX),
        "kv_max_blocks": measure(_BLOCKS, ranks=Ranks.MAX),
        "reuse_rate": measure("fastdeploy:hit_token_rate", ranks=Ranks.MEAN),
    },
    histograms={
        Latency.FIRST_TOKEN: (Series("fastdeploy:time_to_first_token_seconds"),),
        Latency.PER_TOKEN: (Series("fastdeploy:time_per_output_token_seconds"),),
        Latency.QUEUE: (Series("fastdeploy:request_queue_time_seconds"),),
        Latency.REQUEST: (Series("fastdeploy:e2e_request_latency_seconds"),),
    },
    settings={
        Key.MODEL_PATH: "model",
        Key.TP: "tensor_parallel_size",
        Key.DP: "data_parallel_size",
        Key.MAX_SEQ_LEN: "max_model_len",
        Key.MAX_BATCH_SIZE: "max_num_seqs",
        Key.MAX_BATCHED_TOKENS: "max_num_batched_tokens",
        Key.FRACTION: "gpu_memory_utilization",
        Key.KV_DTYPE: "cache_dtype",
        Key.BLOCK_SIZE: "block_size",
        Key.KV_REUSE: "enable_prefix_caching",
        Key.FORCED_BLOCKS: "num_gpu_blocks_override",
    },
    infos=("fastdeploy:cache_config_info",),
    complete=_complete,
    harmless=frozenset({"GET /metrics", "GET /health", "GET /config-info"}),
    owner="FastDeploy",
    health_path="/health",
    unhealthy=(304, 404),
    details=Details(
        ("/config-info",),
        sections=("model_config", "parallel_config", "scheduler_config", "cache_config", "version_info"),
        version="fastdeploy_version",
        beside_metrics=True,
    ),
)
