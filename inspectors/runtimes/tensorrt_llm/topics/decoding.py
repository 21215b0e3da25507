"""TensorRT-LLM: beam search and speculative decoding."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, among, is_off, whole
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.features import FeatureSign, Item, Quoted
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]


def _shortest_window(s: Backend) -> Item | None:
    fact, sizes = s.facts.get(Key.WINDOWS, Standing.CONFIGURED), s.facts.counts(Key.WINDOWS)
    return fact if sizes and min(sizes) < (whole(s.facts.stated(Key.MAX_SEQ_LEN)) or 0) else None


def _other_beam(s: Backend) -> Found:
    asked = s.asked("beam_width")
    if not asked and (prompt := s.settings.get("text_input", Origin.REQUEST)):
        asked = Quoted("1", prompt.evidence)
    return {"asked": asked, "server": above(s.beams, asked)}


_ROWS = (
    Row(
        FeatureSign.BEAM_ABOVE_ENGINE,
        "max_beam_width is {server} on the server, but the engine was built for a beam width of {engine}",
        "An engine's buffers are sized when it is built, so it cannot search more beams than that.",
        "Set max_beam_width to {engine}, or rebuild the engine with --max_beam_width {server}.",
        "Runtime configured max beam width ({server}) must not exceed engine max beam width ({engine})",
        lambda s: {"server": above(s.beams, s.built_beams), "engine": s.built_beams},
        cure=("server", "{engine}"),
    ),
    Row(
        FeatureSign.BEAM_REQUEST,
        "The request's beam_width of {asked} is above the server's max_beam_width of {server}",
        "The server has its own limit, which is 1 unless it is set, whatever the engine was built for.",
        "Set max_beam_width to {asked} in the LLM's config.pbtxt or the server's options. The engine must be built "
        "with --max_beam_width {asked} or more, or it needs a rebuild. Or send a beam_width of {server}.",
        (
            "Requested beam width {asked} is larger than configured max beam width {server}",
            "Decoder is created with max beam width {server}, but {asked} was given",
            "({asked}) cannot exceed max_beam_width ({server})",
            "Request beam width {asked} exceeds max_beam_width {server}",
        ),
        lambda s: {"asked": above(s.asked("beam_width"), s.beams), "server": s.beams},
        cure=("asked", "{server}"),
    ),
    Row(
        FeatureSign.BEAM_REQUEST,
        "The request's beam_width is above the server's max_beam_width",
        "The server has its own limit, which is 1 unless it is set, whatever the engine was built for.",
        "Raise max_beam_width in the LLM's config.pbtxt to the request's width, and build the engine with the same "
        "--max_beam_width. Or lower the request's beam_width.",
        ("samplingConfig.beamWidth <= maxBeamWidth", "must be smaller than maxBeamWidth"),
    ),
    Row(
        FeatureSign.BEAM_REQUEST,
        "The request's beam_width of {asked} differs from the server's max_beam_width of {server}",
        "This release accepts only requests whose beam width is exactly the server's. An omitted beam_width is 1.",
        "Make the two equal: send a beam_width of {server}, or set max_beam_width to {asked} and restart. The engine "
        "must be built with a --max_beam_width at least as large.",
        (
            "Request with beam width {asked} differs from the max beam width {server}",
            "Request beam width {asked} is not equal to max_beam_width {server}",
            "Decoder is configured with beam width {server}, but {asked} was given",
        ),
        _other_beam,
        Span(before="0.11"),
        cure=("server", "{asked}"),
        late=True,
    ),
    Row(
        FeatureSign.BEAM_REQUEST,
        "Requests with different beam widths were batched together",
        "All requests in flight must have the same beam_width.",
        "Send one beam_width from every client, or serve each width from a model instance of its own.",
        "All active requests must have same beam width",
    ),
    Row(
        FeatureSign.CONFLICT,
        "The request combines streaming with beam search, which this release refuses",
        "The best beam is known only at the end, so streaming needs a beam width of 1.",
        "Send a beam_width of 1, or turn stream off for beam search.",
        "Streaming mode is only supported with beam width of 1",
        lambda s: {"beams": above(s.asked("beam_width"), 1), "stream": s.asked("stream streaming")},
        Span(before="0.10"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "The BLS model accumulates tokens, which does not work with beam search",
        "accumulate_tokens is implemented for a beam width of 1 alone, so the request fails.",
        'Set accumulate_tokens to "false" in the BLS model, or send a beam_width of 1.',
        "Accumulation of tokens is only implemented for beam width",
    ),
    Row(
        FeatureSign.CONFLICT,
        "Beam search is combined with an attention window below the longest sequence",
        "A shorter window makes the KV cache cyclic, and beams cannot share such a cache. A pool too small for one "
        "sequence shortens the window too.",
        "Remove max_attention_window_size, or set max_beam_width to 1. If no window is set, enlarge the KV cache.",
        "Can't support cyclic kv cache with beam search",
        lambda s: {"window": _shortest_window(s), "beams": above(s.beams, 1)},
        Span("0.7", "0.13"),
        cure=("window", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Speculative decoding is combined with beam search",
        "Draft tokens are verified against one beam only.",
        "Set beam_width and max_beam_width to 1, or turn speculative decoding off.",
        ("Can't use speculative decoding with beam search", "Beam width > 1 is not yet supported with speculative"),
        lambda s: {"beams": above(s.asked("beam_width"), 1), "draft": s.asked("num_draft_tokens")},
    ),
    Row(
        FeatureSign.CONFLICT,
        "The BLS model cannot speculate on a batched or multimodal request",
        "Its draft and target loop handles one text prompt at a time.",
        "Send one text prompt in each request, or leave num_draft_tokens out.",
        (
            "speculative decoding is not supported with batch size > 1",
            "Speculative decoding does not support batch size > 1",
            "Multimodal and speculative decoding is not currently supported",
        ),
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "The target model of speculative decoding runs with KV cache reuse off",
        "Each round of draft tokens is a new request that must find the earlier tokens in the cache.",
        'Set enable_kv_cache_reuse to "true" for the target model. Its engine needs --use_paged_context_fmha enable.',
        "KV cache block reuse must be enabled for speculative decoding target model",
        lambda s: {
            "reuse": is_off(s.fact(Key.KV_REUSE)),
            "engine": among(s.built("speculative_decoding_mode"), "2 draft_tokens_external"),
        },
        Span("0.12"),
        cure=("reuse", "true"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "The request has {asked} draft tokens, and the target engine was built for {engine}",
        "max_draft_len is fixed when the engine is built, and is 0 unless it is given.",
        "Rebuild the target engine with --speculative_decoding_mode draft_tokens_external --max_draft_len {asked} "
        "--use_paged_context_fmha enable. Or keep num_draft_tokens at {engine} or less.",
        "Number of draft tokens ({asked}) is larger than maximum number of draft tokens ({engine})",
        lambda s: {
            "asked": above(s.asked("num_draft_tokens"), s.built("max_draft_len")),
            "engine": s.built("max_draft_len") if s.engine.name in (None, s.target_name) else None,
        },
    ),
    Row(
        FeatureSign.SPECULATION,
        "The request has num_draft_tokens, but the BLS model names no draft model",
        "The BLS model runs the draft model itself, and needs its name.",
        "Set tensorrt_llm_draft_model_name in the BLS model's config.pbtxt, or leave num_draft_tokens out.",
        "cannot perform speculative decoding without draft model",
    ),
)

TOPIC = topic_of(_ROWS, Backend)
