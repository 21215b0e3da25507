"""SGLang: features that exclude each other, speculative decoding and structured output."""

from inspectors.diagnosis.context.setup import Setup, above, among, outside, text_of
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.topics.features import FeatureNotice, FeatureSign, Item
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of
from inspectors.runtimes.sglang.defaults import version

Row = Restriction[Setup]

_DRAFT = "speculative_draft_model_path speculative_draft_model speculative_draft"


def _algorithm(s: Setup) -> Item | None:
    return s.given("speculative_algorithm speculative_algo")


def _mixed_chunks(s: Setup) -> Item | None:
    """Pipeline stages take them from 0.5.11."""
    return s.given("enable_mixed_chunk") if version(s.facts) < (0, 5, 11) else None


def _tree(s: Setup) -> Item | None:
    return above(s.given("speculative_eagle_topk"), 1) if _algorithm(s) else None


def _draft(s: Setup) -> Item | None:
    return s.given(_DRAFT)


def _third_generation(s: Setup) -> Found:
    draft = _draft(s)
    named = draft and "eagle3" in text_of(draft).rstrip("/").rpartition("/")[2].lower()
    return {"algorithm": among(_algorithm(s), "eagle"), "draft": draft if named else None}


_ROWS = (
    Row(
        FeatureSign.CONFLICT,
        "Pipeline parallelism is combined with speculative decoding or mixed chunks, which this release refuses",
        "Its pipeline scheduler runs plain prefill and decode batches only.",
        "Use --tp-size in place of --pp-size, or remove --speculative-algorithm and --enable-mixed-chunk.",
        "Pipeline parallelism is not compatible with overlap schedule, spec",
        lambda s: {"stages": s.several(Key.PP), "other": _algorithm(s) or _mixed_chunks(s)},
        Span("0.4.7", "0.5.20"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "--enable-hierarchical-cache is combined with --disable-radix-cache",
        "The hierarchical cache extends the radix cache, so SGLang refuses to start with the two.",
        "Remove --disable-radix-cache, or else --enable-hierarchical-cache.",
        "enable-hierarchical-cache and disable-radix-cache are mutually exclusive",
        lambda s: {"off": s.given("disable_radix_cache"), "tiers": s.given("enable_hierarchical_cache")},
        Span("0.5"),
        cure=("off", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "LoRA adapters are loaded with the radix cache on, which this release does not support",
        "Cached prefixes are not yet kept apart by adapter.",
        "Add --disable-radix-cache, which costs prefix reuse, or upgrade to SGLang 0.5.1 or later.",
        "compatibility of lora and {:text}radix attention is in progress",
        lambda s: {"adapters": s.given("lora_paths"), "launch": s.lacks("disable_radix_cache")},
        Span(before="0.5"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "LoRA does not work with this speculative algorithm in this release",
        "From 0.5.6, SGLang allows NGRAM alone beside adapters; 0.5.19 adds EAGLE.",
        "Remove --speculative-algorithm or set it to NGRAM, or merge the adapter into the model.",
        "LoRA is only compatible with NGRAM",
        lambda s: {"draft": outside(_algorithm(s), "ngram"), "lora": s.given("enable_lora lora_paths")},
        Span("0.5.6", "0.5.19"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "STANDALONE or NGRAM speculative decoding is combined with data-parallel attention",
        "Those two algorithms do not support it.",
        "Remove --enable-dp-attention (--attn-dp-size from 1.0), or use --speculative-algorithm EAGLE.",
        "speculative decoding does not support dp attention",
        lambda s: {
            "groups": s.given("enable_dp_attention") or above(s.given("attn_dp_size"), 1),
            "draft": among(_algorithm(s), "standalone ngram"),
        },
        Span("0.5.3"),
        cure=("groups", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Speculative decoding on a hybrid Mamba model conflicts with the radix cache's default strategy",
        "The no_buffer strategy keeps no recurrent state to return to when a draft is rejected.",
        "Add --mamba-scheduler-strategy extra_buffer and set SGLANG_ENABLE_SPEC_V2=1, or add --disable-radix-cache.",
        "is not compatible with radix cache when using --mamba-scheduler-strategy",
    ),
    Row(
        FeatureSign.CONFLICT,
        "The request sends input_embeds, and the radix cache is on",
        "The cache is keyed by token ids, which such a request lacks.",
        "Start the server with --disable-radix-cache, which costs prefix reuse.",
        "input_embeds is provided while disable_radix_cache is False",
        lambda s: {"asked": s.asked("input_embeds"), "launch": s.lacks("disable_radix_cache")},
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "Two-batch overlap is on without an all-to-all backend for the experts",
        "It overlaps one batch's computation with the other's expert traffic.",
        "Add --moe-a2a-backend deepep, or remove --enable-two-batch-overlap.",
        "When enabling two batch overlap, moe_a2a_backend cannot be",
    ),
    Row(
        FeatureSign.SPECULATION,
        "--speculative-eagle-topk is above 1, which the attention backend or the page size does not allow",
        "A tree of drafts needs a page size of 1 or the flashinfer backend. trtllm_mha and Spec V2 take no tree.",
        "Set --speculative-eagle-topk to 1, and --speculative-num-draft-tokens to --speculative-num-steps plus 1.",
        (
            "is unstable and produces incorrect results for paged attention",
            "only supports topk = 1 for speculative decoding",
        ),
        lambda s: {
            "width": _tree(s),
            "backend": among(s.given("attention_backend"), "trtllm_mha"),
        },
        Span("0.5.5"),
        cure=("width", "1"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "The attention backend does not support speculative decoding",
        "Verifying draft tokens needs kernels that this backend lacks.",
        "Set --attention-backend to flashinfer, fa3 or triton.",
        (
            "EAGLE is not supported in attention backend",
            "HybridAttentionBackend does not support speculative decoding",
            "Speculative decoding is currently not supported with Flex Attention",
        ),
    ),
    Row(
        FeatureSign.SPECULATION,
        "The draft model's context is {draft} tokens, below the target model's {target}",
        "SGLang gives the draft the target's context length, and refuses one above the draft's own config. EAGLE heads "
        "often declare only 2,048.",
        "Set SGLANG_ALLOW_OVERWRITE_LONGER_CONTEXT_LEN=1: the target verifies every token, so long prompts lose only "
        "speed. Or set --context-length to {draft}.",
        "ValueError: Warning: Target model's context_length ({target}) is greater than the derived context_length "
        "({draft})",
    ),
    Row(
        FeatureSign.SPECULATION,
        "--speculative-algorithm is EAGLE3, without --speculative-draft-model-path",
        "SGLang then loads the target a second time as its own draft, and fails.",
        "Add --speculative-draft-model-path with an EAGLE-3 head trained for this model.",
        when=lambda s: {"algorithm": among(_algorithm(s), "eagle3"), "launch": s.lacks(_DRAFT)},
    ),
    Row(
        FeatureSign.SPECULATION,
        "--speculative-algorithm is EAGLE, and the draft model's name says EAGLE-3",
        "An EAGLE-3 head needs hidden states from three layers. Given one, its drafts are rejected and serving slows.",
        "Set --speculative-algorithm to EAGLE3.",
        when=_third_generation,
        cure=("algorithm", "EAGLE3"),
        severity=Severity.WARNING,
    ),
    Row(
        FeatureSign.SPECULATION,
        "--speculative-eagle-topk or --speculative-num-draft-tokens is set without --speculative-num-steps",
        "SGLang chooses all three or none, and stops with a bare AssertionError when given a part.",
        "Set all three, such as 3 steps, a top-k of 1 and 4 draft tokens; or leave all three out.",
        when=lambda s: {
            "algorithm": among(_algorithm(s), "eagle eagle3 nextn standalone"),
            "part": s.given("speculative_eagle_topk speculative_num_draft_tokens"),
            "launch": s.lacks("speculative_num_steps speculative_num_step"),
        },
        span=Span("0.4.10"),
    ),
    Row(
        FeatureSign.GRAMMAR,
        "The request has more than one of regex, json_schema and ebnf",
        "Each constraint drives the decoder alone.",
        "Keep one of them. A response_format counts as json_schema.",
        (
            "Only one of regex, json_schema, or ebnf can be set",
            "Only one of json_schema, regex, ebnf, or structural_tag",
        ),
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "Structured output is off, because XGrammar does not support the model's tokenizer",
        "Requests with a JSON schema, a regex or a grammar will not be served.",
        "If they are needed, start with --grammar-backend llguidance or outlines.",
        "Grammar backend disabled because tokenizer is not supported",
        severity=Severity.INFO,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "The attention backend changed the page size to {size}",
        "Its kernels support only some page sizes. Prefixes are shared in whole pages.",
        "Nothing is needed. Set --page-size to {size} to make the launch say what runs.",
        ("change page_size to {size}", "changing page_size from {:word} to {size}"),
        severity=Severity.INFO,
    ),
)

TOPIC = topic_of(_ROWS, Setup)
