"""vLLM: features that exclude each other, speculative decoding and structured output."""

from inspectors.diagnosis.context.setup import Setup, above, among, is_off, outside, text_of, whole
from inspectors.facts.fact import Standing
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.features import FeatureNotice, FeatureSign, Item
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of
from inspectors.runtimes.vllm.defaults import is_v1

Row = Restriction[Setup]

_SPECULATION = "speculative_config speculative_model speculative_config.method speculative_config.model"
_HEADS = ("eagle", "medusa", "mtp", "ngram", "suffix", "specul", "accelerator", "dflash", "dspark", "assistant")


def _draft_model(s: Setup) -> Item | None:
    """A whole model, as against extra heads or an n-gram look-up."""
    model, method = s.given("speculative_config.model speculative_model"), s.given("speculative_config.method")
    if not model or outside(method, "draft_model"):
        return None
    return model if method or not any(word in text_of(model).lower() for word in _HEADS) else None


def _vocabularies(s: Setup) -> Found | None:
    if s.given("speculative_config.use_heterogeneous_vocab"):
        return None
    draft = next(s.sizes_of(_draft_model(s), Key.VOCAB, "vocab_size"), None)
    target = next(s.sizes_of(s.facts.get(Key.MODEL_PATH, Standing.CONFIGURED), Key.VOCAB, "vocab_size"), None)
    return {"draft": draft if whole(draft) != whole(target) else None, "target": target}


def _window(s: Setup) -> Item | None:
    return None if s.given("disable_sliding_window") else s.fact(Key.SLIDING_WINDOW)


def _draft_split(s: Setup) -> Found:
    given = s.given("speculative_config.draft_tensor_parallel_size speculative_draft_tensor_parallel_size")
    ranks = s.fact(Key.TP)
    return {"draft": above(given, 1) if whole(given) != whole(ranks) else None, "target": ranks}


def _no_token_count(s: Setup) -> Found:
    method = among(s.given("speculative_config.method"), "ngram") or _draft_model(s)
    counted = s.settings.all("*.num_speculative_tokens *.speculative_token_tree spec_tokens", Origin.LAUNCH)
    return {"method": None if counted or Key.SETTINGS_FILE not in s.facts else method}


def _prefix_kernel(s: Setup) -> Found:
    """Chunked prefill is on by default above 32,768 tokens."""
    length = None if s.written("enable_chunked_prefill no_enable_chunked_prefill") else s.fact(Key.MAX_SEQ_LEN)
    feature = s.given("enable_prefix_caching enable_chunked_prefill") or above(length, 32768)
    volta = s.facts.number(Key.CAPABILITY) == 7.0 and s.facts.text(Key.DTYPE) != "float32"
    return {"feature": feature, "gpu": s.facts.get(Key.CAPABILITY) if volta else None}


_CONFLICTS = (
    Row(
        FeatureSign.CONFLICT,
        "Chunked prefill or prefix caching is on, and its Triton kernel does not compile for a V100 (Volta) GPU",
        "The process aborts at the first prompt that is chunked or partly cached. Chunked prefill turns itself on "
        "above 32,768 tokens of context.",
        "Pass --enable-chunked-prefill=False (later --no-enable-chunked-prefill), and remove --enable-prefix-caching. "
        "Lower --max-model-len if a whole prompt then no longer fits in memory.",
        "mma -> mma layout conversion",
        _prefix_kernel,
        Span("0.5.3", "0.9"),
        late=True,
    ),
    Row(
        FeatureSign.CONFLICT,
        "An encoder-decoder model is run with a feature that the V0 engine lacks for such models",
        "It has no prefix caching, chunked prefill, LoRA, pipeline parallelism or speculative decoding for them.",
        "Turn off the feature that the quoted line names.",
        (
            "for encoder/decoder models is not currently supported",
            *(
                f"{what} currently supported with encoder/decoder"
                for what in ("LoRA is currently not", "ism is not", "ding is not")
            ),
        ),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Prefix caching is on for a model with a sliding window, which the V0 engine does not support",
        "V0 drops blocks that leave the window, so it cannot keep them for later prompts.",
        "Remove --enable-prefix-caching. Or add --disable-sliding-window, which caps the context at the window; or "
        "use the V1 engine (vLLM 0.8 or later), which supports both.",
        (
            "Prefix caching is not supported with sliding window",
            "Prefix caching is currently not supported with sliding",
        ),
        lambda s: {"reuse": None if is_v1(s.facts) else s.given("enable_prefix_caching"), "window": _window(s)},
        Span(before="0.11"),
        cure=("reuse", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Chunked prefill is on for a model with a sliding window, which the old block manager does not support",
        "Chunked prefill also turns itself on for contexts above 32,768 tokens.",
        "Add --use-v2-block-manager or --disable-sliding-window, pass --enable-chunked-prefill=False, or upgrade.",
        "Chunked prefill is not supported with sliding window",
    ),
    Row(
        FeatureSign.CONFLICT,
        "Chunked prefill and prefix caching are both on, and this release supports only one at a time",
        "The first request with a cached prefix stops the engine.",
        "Remove --enable-prefix-caching or pass --enable-chunked-prefill=False, or upgrade to vLLM 0.6 or later.",
        "chunked prefill cannot be used with prefix caching",
        lambda s: {"reuse": s.given("enable_prefix_caching"), "chunks": s.given("enable_chunked_prefill")},
        Span(before="0.5.5"),
        cure=("reuse", None),
        late=True,
    ),
    Row(
        FeatureSign.CONFLICT,
        "Speculative decoding and chunked prefill are both on, and this release supports only one at a time",
        "Chunked prefill also turns itself on for contexts above 32,768 tokens.",
        "Turn chunked prefill off with --enable-chunked-prefill=False, or upgrade to the V1 engine.",
        ("Speculative decoding and chunked prefill are currently", "Chunked prefill and EAGLE are not compatible"),
        lambda s: {"chunks": s.given("enable_chunked_prefill"), "draft": s.given(_SPECULATION)},
        Span(before="0.6.4"),
        cure=("chunks", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "LoRA and chunked prefill are both on, and this release supports only one at a time",
        "Chunked prefill also turns itself on for contexts above 32,768 tokens.",
        "Turn chunked prefill off with --enable-chunked-prefill=False, or upgrade to vLLM 0.8 or later.",
        "LoRA is not supported with chunked prefill",
        lambda s: {"chunks": s.given("enable_chunked_prefill"), "lora": s.given("enable_lora")},
        Span("0.5.1", "0.6.4"),
        cure=("chunks", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "LoRA is combined with CPU offload, which the V0 engine does not support",
        "V0 cannot apply adapters to weights that are kept in host memory.",
        "Remove --cpu-offload-gb, or use the V1 engine.",
        "V0 LoRA does not support CPU offload",
    ),
    Row(
        FeatureSign.CONFLICT,
        "Speculative decoding is combined with multi-step scheduling",
        "Both decide several tokens in one step, and vLLM refuses to start with the two.",
        "Remove --num-scheduler-steps.",
        "Speculative decoding is not supported with multi-step",
        lambda s: {"steps": above(s.given("num_scheduler_steps"), 1), "draft": s.given(_SPECULATION)},
        cure=("steps", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Multi-step scheduling does not support guided decoding, logits processors, or chunks in a pipeline",
        "It samples several tokens without returning to the scheduler. Tool calls use guided decoding too.",
        "Remove --num-scheduler-steps.",
        (
            "ogits processors are not supported in multi-step",
            "Logits Processors are not supported in multi-step",
            "Multi-Step Chunked-Prefill is not supported for pipeline",
        ),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Speculative decoding is combined with pipeline parallelism, which this release does not support",
        "The draft needs the target's hidden states and sampler on one stage.",
        "Use --tensor-parallel-size in place of --pipeline-parallel-size, or turn speculative decoding off.",
        (
            "Speculative decoding is currently incompatible with pipeline",
            "EAGLE3 with pipeline parallel is not supported",
        ),
        lambda s: {"stages": s.several(Key.PP), "draft": None if is_v1(s.facts) else s.given(_SPECULATION)},
        Span(before="0.10"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Asynchronous scheduling is combined with pipeline parallelism, which vLLM refuses before 0.15",
        "The scheduler cannot yet run ahead of several stages.",
        "Remove --async-scheduling, or upgrade.",
        ("Async scheduling is not supported with pipeline", "Async scheduling is not yet compatible with pipeline"),
        lambda s: {"ahead": s.given("async_scheduling"), "stages": s.several(Key.PP)},
        Span("0.10", "0.15"),
        cure=("ahead", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Asynchronous scheduling does not support this speculative decoding set-up in this release",
        "Up to 0.11.0 it works with none. Later releases allow EAGLE and MTP, with restrictions.",
        "Remove --async-scheduling. Where it is the default, pass --no-async-scheduling.",
        (
            "speculative decoding is not supported with async scheduling",
            "async scheduling is only supported with EAGLE",
            "async scheduling with spec decoding doesn't yet support",
        ),
        lambda s: {"ahead": s.given("async_scheduling"), "draft": s.given(_SPECULATION)},
        Span("0.10", "0.11.1"),
        cure=("ahead", None),
    ),
    Row(
        FeatureSign.CONFLICT,
        "The request uses min_p, logit_bias or min_tokens, which speculative decoding does not support",
        "Draft tokens are verified without those settings, so the request is refused.",
        "Leave them out of the request, or start the server without --speculative-config.",
        "sampling parameters are not yet supported with speculative decoding",
        lambda s: {"asked": outside(s.asked("min_p"), "0.0"), "draft": s.given(_SPECULATION)},
        Span("0.14", "0.35"),
    ),
    Row(
        FeatureSign.CONFLICT,
        "Beam search is combined with speculative decoding",
        "Draft tokens are verified against one sequence for each request.",
        "Send requests without use_beam_search, and with n and best_of at 1; or turn speculative decoding off.",
        ("Beam search not supported in speculative decoding", "Worker does not support beam search"),
    ),
)

_NEEDS = (
    Row(
        FeatureSign.NEEDS_SETTING,
        "A setting that needs chunked prefill is used with chunked prefill off",
        "Concurrent partial prefills, and prefix caching for Mamba layers, both work on chunks.",
        "Add --enable-chunked-prefill, and remove --no-enable-chunked-prefill.",
        (
            "Chunked prefill must be enabled to set max_num_partial",
            "Chunked prefill is required for mamba cache mode",
            "Chunked prefill is required for Mamba prefix caching",
        ),
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "Speculative decoding is on without the V2 block manager",
        "This release reserves slots for draft tokens only with that manager.",
        "Add --use-v2-block-manager.",
        "Speculative decoding requires usage of the V2 block manager",
        lambda s: {"draft": s.given("speculative_model"), "launch": s.lacks("use_v2_block_manager")},
        Span("0.4.2", "0.6.3"),
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "VLLM_USE_V1=1 forces the V1 engine, which does not support {feature} in this release",
        "Left to itself, vLLM up to 0.10 would fall back on the V0 engine for that.",
        "Unset VLLM_USE_V1, or set it to 0, on 0.10 or earlier. Otherwise do without {feature}, or upgrade.",
        "VLLM_USE_V1=1 is not supported with {feature:text}.{:end}",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "This release of vLLM does not support {feature}",
        "It belonged to the V0 engine, which is gone from 0.11 on.",
        "Remove {feature} from the launch.",
        "is not supported. We recommend to remove {feature:text} from your config",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "VLLM_USE_V1=0 asks for the V0 engine, but the V1 engine is what runs",
        "V0 is gone from 0.11 on, and code that builds a V1 engine itself refuses the variable too.",
        "Unset VLLM_USE_V1. If V0 is needed, use vLLM 0.10.2 or earlier.",
        "but envs.VLLM_USE_V1=False",
        lambda s: {"engine": is_off(s.written("VLLM_USE_V1"))},
        Span("0.11.0", "0.11.1"),
        cure=("engine", None),
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The request uses best_of, priority or its own logits processor, which this V1 engine does not support",
        "V1 is the default from 0.8, and refuses the request where V0 served it.",
        "Leave that field out; n gives several outputs, and a logits processor can be loaded with "
        "--logits-processors from 0.10.1. Up to 0.10, VLLM_USE_V1=0 brings V0 back.",
        ("V1 does not yet support best_of", "V1 does not support per request user", "V1 does not support priority"),
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "Speculative decoding with a separate draft model is not supported from vLLM 0.10 to 0.14",
        "It went with the V0 engine's speculation, and came back in 0.15.",
        "Upgrade to vLLM 0.15 or later, or use the ngram, eagle, eagle3 or mtp method in --speculative-config.",
        ("Speculative decoding with draft model is not supported", "Draft model speculative decoding is not supported"),
        lambda s: {"draft": _draft_model(s)},
        Span("0.10", "0.15"),
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "vLLM fell back on the V0 engine, because V1 does not support a setting, the model or the GPU",
        "V0 is slower, and has prefix caching and chunked prefill off by default.",
        "Nothing is needed for it to work. For V1, remove the setting that the quoted line names, or upgrade.",
        "is not supported by the V1 Engine",
        severity=Severity.INFO,
    ),
)

_DRAFTS = (
    Row(
        FeatureSign.DRAFT_VOCABULARY,
        "The draft model's vocab_size is {draft}, and the target model's is {target}",
        "Speculative decoding needs both vocabularies to be of one size. Models of one family can differ by padding.",
        "Use a draft model with a vocab_size of {target}, or pad its embeddings to that if the tokenizer is the same. "
        "The ngram method needs no draft model.",
        "Target model vocab_size={target}. Draft model vocab_size={draft}",
        lambda s: None if Span("0.10", "0.15").covers(s.facts.releases) else _vocabularies(s),
    ),
    Row(
        FeatureSign.DRAFT_VOCABULARY,
        "The draft model and the target model have different vocabulary sizes",
        "Speculative decoding needs the same vocab_size in both. Models of one family can differ by padding: Qwen2.5 "
        "has 151,936 up to 3B, and 152,064 from 7B.",
        "Use a draft model with the target's vocab_size, or pad its embeddings if the tokenizer is the same. The ngram "
        "method needs no draft model.",
        "assert all(vocab_sizes[0] == vocab_size",
    ),
    Row(
        FeatureSign.SPECULATION,
        "The draft model's tensor parallel size is not one that this release allows",
        "It may be 1 or the target's. A whole draft model needs the target's from 0.15; before 0.6.5, only 1 works.",
        "Set draft_tensor_parallel_size in --speculative-config to the value of --tensor-parallel-size, or to 1 on an "
        "old release.",
        (
            "cannot be other value than 1",
            "'draft_tensor_parallel_size' and 'tensor_parallel_size' must be the same",
            "EAGLE does not support TP > 1",
        ),
        _draft_split,
        cure=("draft", "{target}"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "--speculative-config has the key tensor_parallel_size",
        "The draft model's size has a name of its own, and vLLM refuses this one.",
        "Rename it to draft_tensor_parallel_size.",
        "'tensor_parallel_size' is not a valid argument in the speculative_config",
        lambda s: {"size": s.given("speculative_config.tensor_parallel_size")},
        Span("0.15"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "Speculative decoding is on without num_speculative_tokens",
        "It has no default, unless the draft model's config has n_predict.",
        'Add "num_speculative_tokens": 3 to --speculative-config; before 0.8, pass --num-speculative-tokens 3.',
        (
            "num_speculative_tokens must be provided with speculative",
            "A speculative model was provided, but",
            "Expected num_speculative_tokens to be greater than zero",
        ),
        _no_token_count,
    ),
    Row(
        FeatureSign.SPECULATION,
        "num_speculative_tokens is set, but no draft model or method is",
        "vLLM infers one only for a model that has MTP layers of its own.",
        'Add "method" (ngram, eagle, eagle3 or mtp) to --speculative-config, and "model" for a draft with weights.',
        ("num_speculative_tokens was provided without", "num_speculative_tokens was provided but without"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "num_speculative_tokens is {asked}, and the draft model predicts {heads} at a time",
        "Its prediction heads decide which counts are possible.",
        "Set num_speculative_tokens to {heads}.",
        (
            "num_speculative_tokens:{asked} must be divisible by n_predict={heads}",
            "supports a maximum of num_speculative_tokens={heads}, but num_speculative_tokens={asked}",
            "Max speculative tokens for model is {heads}, but {asked} were requested",
        ),
    ),
    Row(
        FeatureSign.SPECULATION,
        "The speculative max_model_len of {asked} is above a model's own length of {limit}",
        "It may be no longer than the draft model's context, nor the target's.",
        "Set max_model_len in --speculative-config to {limit} or less, or leave it out.",
        "speculative_max_model_len={asked} cannot be larger than {:word}_max_model_len={limit}",
    ),
    Row(
        FeatureSign.SPECULATION,
        "This release has no such speculative method for the model",
        "EAGLE-3 needs support in the target model's code, and mtp needs a checkpoint with MTP layers.",
        "Upgrade vLLM, or choose another method in --speculative-config; ngram works with any model.",
        (
            "Eagle3 is only supported for",
            "Model does not support EAGLE3 interface",
            "Unsupported speculative method: '",
        ),
    ),
    Row(
        FeatureSign.SPECULATION,
        "--max-num-batched-tokens leaves no room once the draft tokens are reserved",
        "Each of the --max-num-seqs sequences holds slots for its draft tokens in every step.",
        "Raise --max-num-batched-tokens, or lower --max-num-seqs or num_speculative_tokens.",
        "based on the speculative decoding settings, which does not allow any tokens",
    ),
)

_GRAMMARS = (
    Row(
        FeatureSign.GRAMMAR,
        "The request's JSON schema uses keywords that the xgrammar backend does not support",
        "Such as multipleOf, uniqueItems, contains or some string formats; older releases lack pattern and ranges too.",
        "Drop those keywords, or set the backend to auto or guidance: --structured-outputs-config.backend, which is "
        "--guided-decoding-backend before 0.11.",
        "JSON schema contains features not supported by xgrammar",
    ),
    Row(
        FeatureSign.GRAMMAR,
        "The request's grammar, regular expression or JSON schema could not be compiled",
        "The structured output backend found it invalid, or lacks a construct that it uses, such as a look-around.",
        "Correct or simplify it as the quoted line says. Grammars need the xgrammar or the guidance backend.",
        (
            "Failed to transform {:text} into a grammar",
            "Failed to convert the grammar from Lark",
            "Invalid JSON grammar specification",
            "Invalid grammar specification",
            "Regex uses unsupported feature for",
            "backend does not support grammar specifications",
        ),
    ),
    Row(
        FeatureSign.GRAMMAR,
        "The request has more than one structured output constraint",
        "A JSON schema, a regex, a choice, a grammar and a named tool each drive the decoder alone.",
        "Keep one of response_format, guided_json, guided_regex, guided_choice and guided_grammar.",
        ("only use one kind of guided decoding but", "only use one kind of structured outputs constraint"),
    ),
    Row(
        FeatureSign.GRAMMAR,
        "The request names a structured output backend of its own",
        "The V1 engine uses one backend, chosen when the server starts.",
        "Remove guided_decoding_backend from the request, and choose it at launch.",
        "Request-level structured output backend selection is",
    ),
    Row(
        FeatureSign.GRAMMAR,
        "The structured output backend does not work with the Mistral tokenizer",
        "The guidance and lm-format-enforcer backends need a Hugging Face tokenizer.",
        "Set --structured-outputs-config.backend to xgrammar, or start with --tokenizer-mode hf.",
        "Mistral tokenizer is not supported for the '",
    ),
)

TOPIC = topic_of(
    (
        *_CONFLICTS,
        *_NEEDS,
        *_DRAFTS,
        *_GRAMMARS,
    ),
    Setup,
)
