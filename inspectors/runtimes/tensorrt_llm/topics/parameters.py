"""TensorRT-LLM: the parameters that Triton's backend refuses, or cannot do without."""

from inspectors.diagnosis.context.backend import MODES, POLICIES, Backend
from inspectors.diagnosis.context.setup import among, at_most, outside
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.topics.features import FeatureSign, Quoted
from inspectors.facts.topics.parameters import ParameterSign
from inspectors.facts.units import listed
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]
WARNING = Severity.WARNING

_TYPES = ("inflight_fused_batching", "inflight_batching", "V1", "v1")
_GUIDED_KEYS = ("tokenizer_dir", "xgrammar_tokenizer_info_path", "guided_decoding_backend")
_LOOKAHEAD = ("lookahead_window_size", "lookahead_ngram_size", "lookahead_verification_set_size")


def _bad_type(s: Backend) -> Found:
    given = s.parameter("gpt_model_type")
    valid = given and (given.text.lower() if s.python else given.text) in _TYPES
    return {"type": None if valid else given}


def _absent_keys(s: Backend) -> Found:
    """A log settles the matter, and a short file may have been trimmed before it was handed over."""
    absent = [name for name in _GUIDED_KEYS if name not in s.entries]
    known = s.native and s.facts.version and absent and len(s.entries) >= 12 and "log" not in s.deployment.kinds
    return {"name": Quoted(listed(absent), s.config.evidence) if known and s.config else None}


def _zero_limit(s: Backend) -> Found:
    limits = map(s.parameter, ("max_tokens_in_paged_kv_cache", "max_attention_window_size", "sink_token_length"))
    return {"limit": next((each for each in limits if at_most(each, 0)), None)}


def _groups(given: Setting | None) -> list[list[str]]:
    """The ids of each instance."""
    return [group.replace(",", " ").split() for group in given.text.split(";") if group.strip()] if given else []


def _participants(s: Backend) -> Found:
    given, ranks = s.parameter("participant_ids"), s.facts.stated(Key.TP)
    count = (s.facts.count(Key.TP) or 1) * (s.facts.count(Key.PP) or 1) * (s.facts.count(Key.CP) or 1)
    return {"ids": given if any(len(group) != count for group in _groups(given)) else None, "ranks": ranks}


def _repeated_devices(s: Backend) -> Found:
    given = s.parameter("gpu_device_ids")
    return {"ids": given if any(len(set(group)) < len(group) for group in _groups(given)) else None}


def _logits_type(s: Backend) -> Found:
    built, outputs = s.built("logits_dtype"), s.model.gives if s.model else ()
    wanted = {"float32": "TYPE_FP32", "float16": "TYPE_FP16"}.get(built.text if built else "")
    other = (each for each in outputs if each.name.endswith("_logits") and wanted and each.type not in (None, wanted))
    return {
        "output": next((Quoted(each.name, each.evidence) for each in other), None),
        "engine": built,
        "asked": s.asked("return_context_logits return_generation_logits"),
    }


_ROWS = (
    Row(
        ParameterSign.ENGINE_PATH,
        "gpt_model_path does not lead to an engine folder that the server can see",
        "The backend found no config.json there: the path is unfilled, mistyped, or a host path that is not mounted "
        "in the container. It reports a path that does not exist as empty or not specified.",
        "Set gpt_model_path (engine_dir in fill_template.py) to the absolute path, inside the container, of the "
        "folder with config.json and the .engine files, and mount that folder.",
        (
            "Cannot find engine config file",
            "Both encoder and decoder model paths are empty",
            "Decoder (GPT) model path at {:text} does not exist",
            "modelInstanceState: [json.exception.parse_error.101] parse error at line 1,",
        ),
        shows=lambda s: s.parameter("gpt_model_path") or s.entries.get("gpt_model_path"),
    ),
    Row(
        ParameterSign.ENGINE_PATH,
        "gpt_model_path is {path}, a file, where the engine's folder is needed",
        "The backend looks for config.json and each rank's engine inside that path.",
        "Set gpt_model_path to the folder that holds that file.",
        when=lambda s: {
            "path": path
            if (path := s.parameter("gpt_model_path")) and path.text.endswith((".engine", ".json"))
            else None
        },
    ),
    Row(
        ParameterSign.ENGINE_PATH,
        "encoder_model_path does not lead to a folder that the server can see",
        "The path is read inside the container.",
        "Set it to the encoder engine's folder, or leave it empty for a decoder-only model.",
        "Encoder model path at {:text} does not exist",
        shows=lambda s: s.parameter("encoder_model_path"),
    ),
    Row(
        ParameterSign.INVALID,
        "The three lookahead sizes do not give the max_draft_len that the engine was built for",
        "The runtime works the draft length out from the window, the n-gram size and the verification set, and "
        "compares it with the engine's.",
        "Set the three lookahead parameters to the values from which --max_draft_len was computed, or rebuild.",
        "Assertion failed: {} != {} ({:text}/lookaheadDecodingLayer.cpp",
    ),
    Row(
        ParameterSign.INVALID,
        "gpt_model_type is not one of inflight_fused_batching, inflight_batching and V1",
        "The parameter is required and its case matters, so the model does not load. The template leaves it as a "
        "batching_strategy placeholder.",
        "Set gpt_model_type to inflight_fused_batching; in fill_template.py, pass "
        "batching_strategy:inflight_fused_batching.",
        ("Invalid gpt_model_type", "gpt_model_type value of '"),
        _bad_type,
        cure=("type", "inflight_fused_batching"),
    ),
    Row(
        ParameterSign.INVALID,
        "batch_scheduler_policy is neither guaranteed_no_evict nor max_utilization",
        "The backend's Python variant refuses any other value, so the model does not load.",
        "Set batch_scheduler_policy to guaranteed_no_evict.",
        "batch_scheduler_policy value of '",
        lambda s: {"policy": outside(s.parameter("batch_scheduler_policy"), POLICIES), "backend": s.python},
        cure=("policy", "guaranteed_no_evict"),
    ),
    Row(
        ParameterSign.INVALID,
        "decoding_mode is not a mode that the backend knows",
        "The backend's Python variant refuses it, so the model does not load.",
        "Leave decoding_mode empty, or set it to top_k_top_p, beam_search, medusa, eagle, redrafter or lookahead.",
        "decoding_mode value of '",
        lambda s: {"mode": outside(s.parameter("decoding_mode"), MODES), "backend": s.python},
        cure=("mode", None),
    ),
    Row(
        ParameterSign.INVALID,
        "enable_trt_overlap is true, which the backend's Python variant refuses",
        "It does not implement that overlap, so the model does not load.",
        'Set enable_trt_overlap to "false", or remove it.',
        "enable_trt_overlap=true is not supported",
        lambda s: {"overlap": among(s.parameter("enable_trt_overlap"), "true 1"), "backend": s.python},
        cure=("overlap", "false"),
    ),
    Row(
        ParameterSign.INVALID,
        "max_tokens_in_paged_kv_cache, max_attention_window_size or sink_token_length is 0 or negative",
        "0 and -1 do not mean automatic. A value that is given must be positive, or the model does not load.",
        "Leave that parameter empty to get its default.",
        tuple(f"failed: {name} > 0" for name in ("maxTokens", "maxAttentionWindow", "sinkTokenLength")),
        _zero_limit,
        Span("1.0"),
        cure=("limit", None),
    ),
    Row(
        ParameterSign.INVALID,
        "guided_decoding_backend is not xgrammar",
        "The C++ backend knows no other, so the model does not load.",
        "Set guided_decoding_backend to xgrammar, or leave it empty.",
        "Invalid guided_decoding_backend parameter provided",
        lambda s: {
            "name": outside(s.parameter("guided_decoding_backend"), "xgrammar"),
            "info": s.parameter("xgrammar_tokenizer_info_path"),
            "backend": s.native,
        },
        Span("0.19", "0.21"),
        cure=("name", "xgrammar"),
    ),
    Row(
        ParameterSign.INVALID,
        "xgrammar_tokenizer_info_path names a file that the server cannot see",
        "Guided decoding reads the vocabulary from that file, so the model does not load.",
        "Create it with TensorRT-LLM's generate_xgrammar_tokenizer_info.py, and give its path inside the container.",
        "tokenizer info path at {:text} does not exist",
    ),
    Row(
        ParameterSign.INVALID,
        "The logits outputs in config.pbtxt have another data type than the engine's logits_dtype",
        "The backend compares the two when a request asks for logits, and fails that request.",
        "Give context_logits and generation_logits the engine's type in every model that has them (logits_datatype in "
        "fill_template.py). That is TYPE_FP32, or TYPE_FP16 where the engine's logits_dtype is float16.",
        "LogitsType == model_state_->getLogitsDataType()",
        _logits_type,
        Span("0.17"),
    ),
    Row(
        ParameterSign.MISSING,
        "The LLM's config.pbtxt has no {name} parameter, which this backend requires",
        "The key must exist even where its value may be empty. A config.pbtxt from an older release lacks the new "
        "keys.",
        "Add {name} under parameters, or start from the template of the backend's own release. From 0.19, "
        "tokenizer_dir, xgrammar_tokenizer_info_path and guided_decoding_backend must all exist, and may be empty.",
        "modelInstanceState: Cannot find parameter with name: {name:word}",
    ),
    Row(
        ParameterSign.MISSING,
        "The LLM's config.pbtxt has no gpt_model_type parameter",
        "The backend has no default for it, so the model does not load.",
        "Add the parameter gpt_model_type with the value inflight_fused_batching, and gpt_model_path if it is missing.",
        "Model config doesn't have a parameters section",
        lambda s: {
            "config": None if "gpt_model_type" in s.entries or len(s.entries) < 5 else s.config,
            "backend": s.native,
        },
    ),
    Row(
        ParameterSign.MISSING,
        "The LLM's config.pbtxt lacks {name}, which the backend reads from 0.19 on",
        "These keys must exist even with guided decoding off, or the model fails to load with: Cannot find parameter "
        "with name.",
        "Add each one under parameters, with an empty string_value.",
        when=_absent_keys,
        span=Span("0.19"),
        severity=WARNING,
        doubtful=True,
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "Lookahead decoding is used without its three sizes",
        "The backend has no defaults for them.",
        f"Set {listed(list(_LOOKAHEAD))} in the LLM's config.pbtxt, to the values that max_draft_len was built for.",
        (
            "but lookahead parameters are not specified",
            "model instance lookahead parameters are",
            "Please set executor_lookahead_window_size",
        ),
        lambda s: {
            "mode": among(s.parameter("decoding_mode"), "lookahead"),
            "size": next(filter(None, map(s.unset, _LOOKAHEAD)), None),
        },
        Span("0.19"),
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "Guided decoding is on without the tokenizer's folder",
        "The backend's Python variant builds its grammars from the tokenizer.",
        "Set tokenizer_dir in the LLM's config.pbtxt, or empty guided_decoding_backend.",
        "Guided decoding requires tokenizer's information",
    ),
    Row(
        FeatureSign.NEEDS_SETTING,
        "guided_decoding_backend is set, but xgrammar_tokenizer_info_path is empty",
        "The C++ backend then leaves guided decoding off without a message, and guided requests fail.",
        "Create the file with TensorRT-LLM's generate_xgrammar_tokenizer_info.py, and set "
        "xgrammar_tokenizer_info_path to it.",
        when=lambda s: {
            "name": s.parameter("guided_decoding_backend"),
            "info": s.unset("xgrammar_tokenizer_info_path"),
            "backend": s.native,
        },
        span=Span("0.19"),
        severity=WARNING,
    ),
    Row(
        ParameterSign.DEVICE_IDS,
        "participant_ids does not have one MPI rank for each rank of the engine",
        "Each instance needs as many ids as its engine's tensor, pipeline and context parallel sizes multiplied.",
        "List that many ranks in participant_ids, with commas between ranks and semicolons between instances.",
        (
            "participantIds size {:text}must be equal to",
            "but participant IDs is missing",
            "participant IDs could not be",
        ),
        _participants,
        Span("0.13"),
    ),
    Row(
        ParameterSign.DEVICE_IDS,
        "gpu_device_ids names one GPU twice for the same instance",
        "Each rank of an engine needs a GPU of its own.",
        "List distinct GPUs, with commas between ranks (0,1) and semicolons between instances (0;0).",
        "Device IDs are not unique {} != {}",
        _repeated_devices,
        Span("0.8"),
    ),
    Row(
        ParameterSign.DEVICE_IDS,
        "gpu_device_ids names more GPUs, or a higher one, than the engine expects on a node",
        "The ids count the GPUs that the container sees, from 0, and must be below the engine's gpus_per_node.",
        "Give gpu_device_ids one id for each rank, counted from 0, or leave it empty.",
        ("is greater than GPUs per node", "mDeviceIds.end()) < mGpusPerNode"),
    ),
)

TOPIC = topic_of(_ROWS, Backend)
