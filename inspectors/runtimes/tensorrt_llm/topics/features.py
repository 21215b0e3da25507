"""TensorRT-LLM: features that depend on how the engine was built, or on each other."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, among, is_off, outside, whole
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.topics.features import FeatureSign, Item, Quoted
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]
WARNING = Severity.WARNING


def _lacks_inflight(s: Backend) -> Item | None:
    if s.architecture("encoder", "bert", "mamba") or among(s.built("kv_cache_type"), "disabled"):
        return None
    if lacking := next(filter(is_off, map(s.built, ("gpt_attention_plugin", "remove_input_padding"))), None):
        return lacking
    if s.facts.text(Key.BUILD_COMMAND) == "build.py" and not s.built("use_inflight_batching"):
        is_paged = among(s.built("kv_cache_type"), "paged")
        return (None if is_paged else s.not_built("paged_kv_cache")) or s.not_built("remove_input_padding")
    return is_off(s.built("paged_kv_cache")) or among(s.built("kv_cache_type"), "continuous")


def _streamed_weights(s: Backend) -> Found:
    share = s.parameter("gpu_weights_percent")
    partial = share and share.number is not None and share.number < 1
    return {"share": share if partial else None, "engine": s.not_built("weight_streaming")}


def _prompt_table(s: Backend) -> Found:
    table, batch = s.built("max_prompt_embedding_table_size max_multimodal_len"), s.facts.stated(Key.MAX_BATCH_SIZE)
    if not table or not whole(table) or not whole(batch):
        return {}
    rows = Quoted(str((whole(table) or 0) // (whole(batch) or 1)), table.evidence)
    return {"asked": above(s.asked("prompt_vocab_size"), rows), "rows": rows, "batch": batch}


_BUILT = (
    Row(
        FeatureSign.NOT_BUILT_IN,
        "In-flight batching is on, but the engine lacks the GPT attention plugin, packed input or a paged KV cache",
        "In-flight batching needs all three, and each is fixed when the engine is built. The model does not load.",
        "Rebuild the engine with --gpt_attention_plugin auto --remove_input_padding enable --paged_kv_cache enable "
        "(later --kv_cache_type paged); with an old build.py, add --use_inflight_batching. Before 0.20, setting "
        "gpt_model_type to V1 avoids the rebuild, at the cost of static batching.",
        "TrtGptModelInflightBatching requires GPT attention",
        lambda s: {
            "type": among(s.parameter("gpt_model_type"), "inflight_batching inflight_fused_batching"),
            "engine": _lacks_inflight(s),
        },
    ),
    Row(
        FeatureSign.NOT_BUILT_IN,
        "The request asks for context logits, but the engine was built without gather_context_logits",
        "Such an engine keeps the logits of the last token alone. The request fails; older releases return zeros.",
        "Rebuild with --gather_context_logits (or --gather_all_token_logits), which costs GPU memory and KV cache "
        "reuse. Or leave return_context_logits out of the request.",
        "need to build engine with gather_context_logits",
        lambda s: {
            "asked": s.asked("return_context_logits"),
            "engine": s.not_built("gather_context_logits gather_all_token_logits"),
        },
    ),
    Row(
        FeatureSign.NOT_BUILT_IN,
        "The request asks for generation logits, but gather_generation_logits is off",
        "Each step's logits are dropped once a token is sampled. The request fails; older releases return zeros.",
        "Rebuild with --gather_generation_logits; the LLM API takes gather_generation_logits=True with no rebuild. "
        "Or leave return_generation_logits out of the request.",
        ("need to build engine with gather_generation_logits", "gather_generation_logits must be enabled"),
        lambda s: {
            "asked": s.asked("return_generation_logits"),
            "engine": s.not_built("gather_generation_logits gather_all_token_logits"),
        },
    ),
    Row(
        FeatureSign.NOT_BUILT_IN,
        "gpu_weights_percent is below 1, but the engine was built without weight streaming",
        "Only an engine built for it can keep some of its weights in host memory.",
        "Set gpu_weights_percent to 1.0. To stream weights, rebuild with --weight_streaming and the GEMM plugin off.",
        "Failed to set weight streaming budget!",
        _streamed_weights,
        cure=("share", "1.0"),
        severity=WARNING,
    ),
    Row(
        FeatureSign.PROMPT_TABLE,
        "The request has {asked} prompt embeddings, and the engine takes {rows} for each request",
        "The engine's max_prompt_embedding_table_size is divided evenly by its max_batch_size. An image's tokens count "
        "against one request's share.",
        "Rebuild with --max_multimodal_len (--max_prompt_embedding_table_size) at {asked} times max_batch_size or "
        "more, or with a smaller --max_batch_size. Fewer or smaller images need no rebuild.",
        (
            "Prompt vocab size{asked} is larger than max prompt vocab size of {rows}",
            "Prompt vocab size {asked} is larger than max prompt vocab size of {rows}",
        ),
        _prompt_table,
    ),
    Row(
        FeatureSign.PROMPT_TABLE,
        "The request's prompt embedding table has another data type than the engine",
        "The table is copied into the engine's buffer without conversion, so the request fails.",
        "Send prompt_embedding_table in the engine's dtype. For a bfloat16 engine, change that input from TYPE_FP16 "
        "to TYPE_BF16 in each config.pbtxt.",
        "Request embedding table data type doesn't match model weight data type",
    ),
)

_CONFLICTS = (
    Row(
        FeatureSign.CONFLICT,
        "A recurrent model is built for beam search",
        "A recurrent layer keeps one state for each request, and cannot fork it into beams.",
        "Rebuild the engine with --max_beam_width 1.",
        "RNN based model doesn't support beam search",
        lambda s: {"model": s.architecture("mamba", "recurrent"), "beams": above(s.built_beams, 1)},
    ),
    Row(
        FeatureSign.CONFLICT,
        "A recurrent model is run with chunked context, fused batching or speculative decoding",
        "The engine runtime supports none of these for recurrent layers.",
        'Set enable_chunked_context to "false" and gpt_model_type to inflight_batching, and build without a '
        "speculative decoding mode.",
        tuple(f"RNN based model doesn't support {what}" for what in ("Chunked", "context generation", "speculative")),
    ),
    Row(
        FeatureSign.CONFLICT,
        "An encoder-decoder model is split by pipeline parallelism",
        "The C++ runtime runs such a model with tensor parallelism only.",
        "Convert and rebuild both engines with --pp_size 1, and use --tp_size to spread them.",
        "Encoder-Decoder C++ runtime doesn't support Pipeline Parallelism",
        lambda s: {"model": s.decodes_an_encoder, "stages": s.several(Key.PP), "server": s.native},
    ),
    Row(
        FeatureSign.CONFLICT,
        "kv_cache_onboard_blocks is false on an engine with paged context FMHA",
        "Those kernels read blocks only from GPU memory, so offloaded blocks must be brought back first.",
        'Set kv_cache_onboard_blocks to "true", or remove it.',
        "KV cache blocks need to be onboarded",
        lambda s: {"onboard": is_off(s.parameter("kv_cache_onboard_blocks")), "engine": s.on(Key.PAGED_FMHA)},
        Span("0.10", "1.2"),
        cure=("onboard", "true"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "cross_kv_cache_fraction is set for a decoder-only model",
        "It divides the cache between self-attention and cross-attention, and is refused where there is no encoder.",
        "Remove cross_kv_cache_fraction, or leave its value empty.",
        "Do not set crossKvCacheFraction for decoder-only model",
        lambda s: {
            "share": s.parameter("cross_kv_cache_fraction"),
            "model": None if s.decodes_an_encoder else s.architecture("forcausallm"),
        },
        Span("0.15"),
        cure=("share", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "KV cache reuse is on for a model with Mamba layers",
        "This release cannot restore a recurrent state from cached blocks, and reuse is on by default.",
        "Set enable_block_reuse: false under kv_cache_config, in the file given to --extra_llm_api_options.",
        "mamba hybrid cache requires block reuse to be disabled",
    ),
)

_NEEDS = (
    Row(
        FeatureSign.NEEDS_SETTING,
        "An encoder-decoder model is served without cross_kv_cache_fraction",
        "The KV cache must be divided between self-attention and cross-attention, and the share has no default.",
        'Set cross_kv_cache_fraction to "0.5" in the LLM\'s config.pbtxt, or in the KV cache config of a script.',
        "Must set crossKvCacheFraction for encoder-decoder model",
        lambda s: {
            "share": s.unset("cross_kv_cache_fraction"),
            "model": s.decodes_an_encoder or (s.parameter("gpt_model_path") and s.parameter("encoder_model_path")),
        },
        Span("0.15"),
        cure=("share", "0.5"),
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "A request with a prompt table has no extra ids, and KV cache reuse is on",
        "Images and soft prompts share the same stand-in token ids, so reuse needs another id to tell them apart.",
        'Send prompt_table_extra_id, unique for each image or table. Or set enable_kv_cache_reuse to "false".',
        "Input token extra ids must be provided",
    ),
    Row(
        FeatureSign.LEFT_OFF,
        "The request asks for guided decoding, but the server has no guided decoding backend",
        "It is off by default. The request then fails, or is answered in free text that ignores its format.",
        "Set guided_decoding_backend: xgrammar in the file given to --extra_llm_api_options. In Triton, set the "
        "parameters guided_decoding_backend and xgrammar_tokenizer_info_path (Python backend: tokenizer_dir).",
        "but GuidedDecoder is not setup",
        lambda s: {
            "asked": outside(s.asked("response_format.type guided_decoding_guide_type"), "text"),
            "server": s.unset("guided_decoding_backend") or s.lacks("guided_decoding_backend"),
        },
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "gpt_model_type is V1, and static batching is gone from TensorRT-LLM 0.20 on",
        "The executor refuses that type, so the model does not load.",
        "Set gpt_model_type (batching_strategy in fill_template.py) to inflight_fused_batching.",
        "Static batching type is deprecated",
        lambda s: {"type": among(s.parameter("gpt_model_type"), "v1") if s.facts.version else None},
        Span("0.20"),
        cure=("type", "inflight_fused_batching"),
    ),
)

TOPIC = topic_of(
    (
        *_BUILT,
        *_CONFLICTS,
        *_NEEDS,
    ),
    Backend,
)
