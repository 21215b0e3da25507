"""What Triton's metrics page says about each model."""

from collections.abc import Iterable

from inspectors.facts.readings import LiveModel
from inspectors.formats.metrics import Sample

_KV, _REQUESTS = "nv_trt_llm_kv_cache_block_metrics", "nv_trt_llm_request_metrics"


def model_names(samples: Iterable[Sample]) -> set[str]:
    return {sample.labels["model"] for sample in samples if sample.name.startswith("nv_") and "model" in sample.labels}


def apply_gauges(model: LiveModel, samples: Iterable[Sample]) -> None:
    values = {
        (sample.name, sample.labels.get("kv_cache_block_type") or sample.labels.get("request_type")): int(sample.value)
        for sample in samples
        if (sample.labels.get("model"), sample.labels.get("version")) == (model.name, model.version)
    }
    model.pending_requests = values.get(("nv_inference_pending_request_count", None))
    # The backend's gauges all read 0 until its first iteration, so a pool of 0 blocks means "no data yet".
    if blocks := values.get((_KV, "max")):
        model.kv_max_blocks, model.kv_used_blocks = blocks, values.get((_KV, "used"))
        model.kv_block_size = values.get((_KV, "tokens_per")) or None
        model.kv_usage = None if model.kv_used_blocks is None else model.kv_used_blocks / blocks
        model.active_requests = values.get((_REQUESTS, "active"))
        model.waiting_requests = values.get((_REQUESTS, "waiting"))
