"""TensorRT-LLM: settings that the runtime overrides, or that do nothing on this engine."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, among, is_off, is_on, whole
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.topics.features import FeatureNotice
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]
INFO, WARNING = Severity.INFO, Severity.WARNING


def _odd_sink(s: Backend) -> Found:
    sink, block = above(s.parameter("sink_token_length"), 0), s.facts.stated(Key.BLOCK_SIZE)
    odd = (whole(sink) or 0) % (whole(block) or 1)
    return {"sink": sink if odd else None, "block": block, "reuse": is_on(s.fact(Key.KV_REUSE))}


_ROWS = (
    Row(
        FeatureNotice.OVERRIDDEN,
        "KV cache reuse is turned off, because the engine was built with gather_context_logits",
        "Reused tokens have no logits to return, so every prompt is computed in full.",
        "To get reuse, rebuild without --gather_context_logits and --gather_all_token_logits.",
        "KV cache reuse disabled because model was built to return context logits",
        lambda s: {"reuse": s.on(Key.KV_REUSE), "engine": is_on(s.built("gather_context_logits"))},
        Span("0.19"),
        severity=WARNING,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "gpt_model_type is V1, which turns KV cache reuse and the max_utilization policy off",
        "V1 is static batching: a batch runs to its end before another request starts.",
        "Set gpt_model_type (batching_strategy in fill_template.py) to inflight_fused_batching.",
        ("KV cache reuse disabled because V1 does not support it", "Changed scheduler policy to GUARANTEED_NO_EVICT"),
        lambda s: {
            "type": among(s.parameter("gpt_model_type"), "v1"),
            "lost": s.on(Key.KV_REUSE) or among(s.parameter("batch_scheduler_policy"), "max_utilization"),
        },
        Span(before="0.20"),
        cure=("type", "inflight_fused_batching"),
        severity=WARNING,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "batch_scheduler_policy is forced to guaranteed_no_evict, because the model is decoupled",
        "Before 0.12 a streaming request can be paused only with chunked context, so max_utilization is not used.",
        'Set enable_chunked_context to "true", on an engine built with --use_paged_context_fmha enable. Or set '
        "batch_scheduler_policy to guaranteed_no_evict, which is how it runs now.",
        "batch scheduler policy will be set to guaranteed_no_evict",
        lambda s: {
            "policy": among(s.parameter("batch_scheduler_policy"), "max_utilization"),
            "decoupled": s.decoupled,
            "chunking": is_off(s.fact(Key.CHUNKED_CONTEXT)),
        },
        Span(before="0.12"),
        severity=INFO,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "decoding_mode names a kind of speculative decoding that the engine was not built for",
        "The engine decides: the runtime logs a warning, and decodes without it.",
        "Rebuild with the matching --speculative_decoding_mode and --max_draft_len, or empty decoding_mode.",
        ("Model is not Medusa, but decoding mode is", "Model is not built with {:text}, but decoding mode is"),
        lambda s: {
            "mode": among(s.parameter("decoding_mode"), "medusa eagle redrafter lookahead"),
            "engine": among(s.built("speculative_decoding_mode"), "1 2"),
        },
        cure=("mode", None),
        severity=WARNING,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "speculative_decoding_fast_logits is set, and the backend turned it off",
        "It works only in orchestrator mode, with every process started by MPI.",
        "Launch with --multi-model --disable-spawn-processes, and give each model its participant_ids.",
        "Disabling fast logits",
        severity=WARNING,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "KV cache reuse is on, but sink_token_length {sink} is not a multiple of the block size {block}",
        "Blocks then no longer line up with the prompt, and none is reused.",
        "Set sink_token_length to a multiple of {block}, or remove it.",
        when=_odd_sink,
        cure=("sink", None),
        severity=WARNING,
    ),
    Row(
        FeatureNotice.UNUSED,
        "The engine can reuse KV cache blocks, but enable_kv_cache_reuse is off",
        "A prefix that requests share, such as a system prompt or a chat's history, is computed again each time.",
        'Set enable_kv_cache_reuse to "true". No rebuild is needed.',
        when=lambda s: {
            "reuse": is_off(s.fact(Key.KV_REUSE)) if s.unset("enable_kv_cache_reuse") else None,
            "engine": None if is_on(s.built("gather_context_logits")) else s.on(Key.PAGED_FMHA),
            "model": s.architecture("forcausallm"),
        },
        severity=INFO,
    ),
)

TOPIC = topic_of(_ROWS, Backend)
