"""TensorRT-LLM: what `trtllm-serve` and the LLM class refuse."""

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, whole
from inspectors.facts.fact import Standing
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.topics.engines import EngineSign
from inspectors.facts.topics.features import FeatureNotice, FeatureSign, Item
from inspectors.facts.topics.parameters import ParameterSign
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of
from inspectors.runtimes.signature import Signature, harmless

Row = Restriction[Backend]


def _against_engine(s: Backend, flags: str, key: Key) -> tuple[Item | None, Item | None]:
    return s.written(flags), s.facts.get(key, Standing.BUILT)


def _larger_batch(s: Backend) -> Found:
    given, built = _against_engine(s, "max_batch_size", Key.MAX_BATCH_SIZE)
    return {"given": above(given, built), "built": built}


def _larger_step(s: Backend) -> Found:
    given, built = _against_engine(s, "max_num_tokens", Key.MAX_BATCHED_TOKENS)
    return {"given": above(given, built), "built": built}


def _other_ranks(s: Backend) -> Found:
    """A size of 1 counts as not given."""
    given, built = _against_engine(s, "tp_size tensor_parallel_size", Key.TP)
    return {"given": above(given, 1) if whole(given) != whole(built) else None, "built": built}


_ROWS = (
    *(
        Row(
            EngineSign.SERVER_AGAINST_ENGINE,
            f"The server's {name} of {{given}} is above the {{built}} that the engine was built for",
            f"trtllm-serve passes its own default of {default} unless the flag is given, whatever the engine holds.",
            f"Start it with --{name} {{built}}. No rebuild is needed.",
            f"{name} [{{given}}] is greater than build_config.{name} [{{built}}]",
            when,
            Span("1.0", "1.2"),
            cure=("given", "{built}"),
        )
        for name, default, when in (
            ("max_batch_size", "2,048", _larger_batch),
            ("max_num_tokens", "8,192", _larger_step),
        )
    ),
    Row(
        EngineSign.SERVER_AGAINST_ENGINE,
        "The server is told to use a tensor-parallel size of {given}, and the model was converted for {built}",
        "The split is fixed when the checkpoint is converted.",
        "Set --tp_size to {built}, or convert and build again with --tp_size {given}.",
        tuple(
            f"tp_size {{given}} is not consistent with the {what}'s tp_size {{built}}"
            for what in ("engine", "checkpoint")
        ),
        _other_ranks,
        Span("0.15"),
        cure=("given", "{built}"),
    ),
    Row(
        EngineSign.SERVER_AGAINST_ENGINE,
        "The server is told to use {given} pipeline stages, and the model was converted for {built}",
        "The split is fixed when the checkpoint is converted.",
        "Set --pp_size to {built}, or convert and build again with --pp_size {given}.",
        tuple(
            f"pp_size {{given}} is not consistent with the {what}'s pp_size {{built}}"
            for what in ("engine", "checkpoint")
        ),
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "max_seq_len is {given} on the server, and the engine's {built} is used",
        "An engine's longest sequence is fixed when it is built.",
        "Rebuild with --max_seq_len {given}, or leave the setting out.",
        "max_seq_len [{given}] is overridden by build_config.max_seq_len [{built}]",
        severity=Severity.INFO,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "KV cache reuse is turned off, because this GPU or cache type cannot reuse latent attention's blocks",
        "Every prompt is then computed in full.",
        "To get reuse, run on Hopper or Blackwell with an unquantised or FP8 KV cache.",
        "KV cache reuse for MLA can only be enabled",
        severity=Severity.INFO,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "Chunked prefill is turned off, because this GPU cannot chunk latent attention",
        "A prompt must then fit in max_num_tokens.",
        "Raise max_num_tokens to the longest prompt, or run on Hopper or Blackwell.",
        "Chunked Prefill for MLA can only be enabled",
        severity=Severity.WARNING,
    ),
    Row(
        FeatureNotice.OVERRIDDEN,
        "Speculative decoding makes every request greedy, whatever its temperature",
        "This kind of speculation samples only when it is told to.",
        "Set allow_advanced_sampling: true under speculative_config, if requests need sampling.",
        "please set allow_advanced_sampling=True",
        severity=Severity.INFO,
    ),
    Row(
        FeatureSign.SPECULATION,
        "speculative_config names no draft model",
        "EAGLE and draft-target speculation load a second set of weights.",
        "Set speculative_model_dir (later speculative_model) under speculative_config to the draft's folder.",
        ("Path to EAGLE3 weights must be specified", "Path to draft model must be specified"),
    ),
    Row(
        FeatureSign.SPECULATION,
        "decoding_type {kind} is not one that this release knows",
        "The name is case-sensitive, and later releases add more.",
        "Set decoding_type under speculative_config to MTP, Eagle, NGram or DraftTarget. EAGLE-3 is Eagle before it "
        "had a name of its own.",
        "Error: Invalid decoding type: {kind:word}",
    ),
    Row(
        FeatureSign.SPECULATION,
        "{kind} speculation does not run on the {backend} back end",
        "Medusa and lookahead need an engine. MTP, NGram and draft-target run only on the PyTorch back end.",
        "Change --backend, or choose a decoding_type that this back end has.",
        "Speculation type {kind:word} does not support backend {backend:word}",
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "A disaggregated request reached a worker that has no KV cache transceiver",
        "Context and generation workers pass the cache to each other, and that is off by default.",
        "Add cache_transceiver_config with backend: DEFAULT to the options YAML of every worker, and restart them.",
        "kv_cache_transceiver is disabled, please set",
    ),
    Row(
        ParameterSign.INVALID,
        "max_tokens_in_buffer of the KV cache transceiver is not a whole number of KV blocks",
        "The transfer buffer is cut into blocks, which hold 32 tokens by default.",
        "Round max_tokens_in_buffer under cache_transceiver_config up to a multiple of tokens_per_block.",
        "Assertion failed: maxNumTokens.value() % tokensPerBlock == 0",
    ),
    Row(
        ParameterSign.INVALID,
        "guided_decoding_backend is {name}, which the LLM API does not have",
        "It knows xgrammar and llguidance.",
        "Set guided_decoding_backend: xgrammar in the options YAML.",
        "Unsupported guided decoding backend {name:word}",
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "The server has no tokenizer, so it cannot tell which token ends an answer",
        "An engine's or a checkpoint's folder holds no tokenizer. The server starts, and every request fails.",
        "Give the Hugging Face model's folder as --tokenizer (tokenizer= in a script), or send an end_id.",
        "tokenizer is required to reset end_id",
    ),
    Row(
        FeatureSign.CONFLICT,
        "The KV cache's dtype differs from the one that the checkpoint was quantised for",
        "A checkpoint with scales for its KV cache cannot run with another cache type.",
        "Set dtype: auto under kv_cache_config, or remove it.",
        "Attempting to override KV cache quantization",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The PyTorch back end has no layers for this checkpoint's quantisation",
        "It loads FP8 and NVFP4 checkpoints, and some others by release. The rest need an engine.",
        "Serve an FP8 or NVFP4 export from Model Optimizer, or the unquantised model. Or convert the checkpoint, build "
        "an engine, and pass --backend tensorrt.",
        "Error: unsupported quant mode: ",
    ),
    Row(
        ClientSign.LLM_REQUEST_REFUSED,
        "The request asks for several answers, and decodes greedily",
        "They would all be the same, so n or best_of above 1 is refused.",
        "Send a temperature above 0 with top_k or top_p, or use_beam_search on a server with that max_beam_width. Or "
        "set n and best_of to 1.",
        "Greedy decoding in the LLM API does not allow multiple",
    ),
    Row(
        EngineSign.SERVER_AGAINST_ENGINE,
        "The script asks for a larger batch, input, length or beam width than the engine was built for",
        "ModelRunnerCpp compares each with the engine's limit, and gives no message. run.py takes the batch size from "
        "the number of prompts.",
        "Lower the value in the failing assertion, or rebuild the engine with that limit raised.",
        tuple(
            f"assert {name} <= model_config."
            for name in ("max_batch_size", "max_input_len", "max_seq_len", "max_beam_width")
        ),
        folds=("AssertionError",),
    ),
    Row(
        EngineSign.SERVER_AGAINST_ENGINE,
        "The benchmark puts {given} tokens in one step, and the engine was built for {built}",
        "It runs the batch size times the input length at once.",
        "Lower either, or rebuild with --max_num_tokens {given}.",
        "max_num_tokens={built}, while trying to benchmark on {given} tokens",
    ),
    Row(
        FeatureSign.NOT_IN_RELEASE,
        "The PyTorch back end has no {kind} KV cache",
        "It keeps the cache in the model's own type, FP8 or NVFP4.",
        "Use a checkpoint that is not quantised for that cache type, or build an engine.",
        "Error: Cannot support {kind:word} KV cache",
    ),
)

TOPIC = topic_of(
    _ROWS,
    Backend,
    harmless("The build_config is ignored for model format", "An engine brings its own build settings."),
    harmless("Attention workspace size is not enough", "The workspace grows during the warm-up."),
    harmless("storeContextBlocks: Can not find sequence", "The warm-up's dummy requests leave no blocks to store."),
    Signature("RuntimeError: Executor worker returned error", sign=Sign.FOLLOW_ON),
)
