"""TensorRT-LLM: the parameters that Triton's backend passes over."""

import re

from inspectors.diagnosis.context.backend import MODES, POLICIES, Backend
from inspectors.diagnosis.context.setup import above, among, is_on, outside
from inspectors.facts.fact import Standing
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.topics.features import FeatureNotice, Item, Quoted
from inspectors.facts.topics.parameters import ParameterNotice
from inspectors.facts.units import listed
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of
from inspectors.runtimes.signature import harmless
from inspectors.runtimes.spelling import closest_name
from inspectors.runtimes.triton.parameters import READ_IN

Row = Restriction[Backend]
INFO, WARNING = Severity.INFO, Severity.WARNING

_BUILD_LIMITS = "max_num_tokens max_input_len max_output_len max_seq_len max_batch_size tokens_per_block"
# The names that the template's variables, other runtimes and the LLM API give to the same settings.
_MEANT = {
    "batching_strategy": "gpt_model_type",
    "engine_dir": "gpt_model_path",
    "enable_block_reuse": "enable_kv_cache_reuse",
    "enable_prefix_caching": "enable_kv_cache_reuse",
    "enable_chunked_prefill": "enable_chunked_context",
    "free_gpu_memory_fraction": "kv_cache_free_gpu_mem_fraction",
    "gpu_memory_utilization": "kv_cache_free_gpu_mem_fraction",
    "exclude_input_from_output": "exclude_input_in_output",
}


def _misspelt(s: Backend) -> Found | None:
    for name, given in s.parameters.items():
        if name not in READ_IN and name != "FORCE_CPU_ONLY_INPUT_TENSORS":
            meant = _MEANT.get(name) or closest_name(name.lower(), READ_IN, 0.88)
            if meant and meant not in s.parameters:
                return {"name": Quoted(name, given.evidence), "meant": Quoted(meant, given.evidence)}
    return None


def _names(given: list[Setting]) -> Quoted | None:
    return Quoted(listed([each.name for each in given[:4]]), given[0].evidence) if given else None


def _unread(s: Backend) -> Found:
    dated = (each for name, each in s.parameters.items() if name in READ_IN and name != "tokenizer_dir")
    unread = [each for each in dated if READ_IN[each.name].covers(s.facts.releases) is False]
    return {"names": _names(unread), "backend": s.native}


def _cut_short(s: Backend) -> Found | None:
    """The sizes that are facts have a rule of their own."""
    for given in filter(None, map(s.parameter, ("lora_cache_host_memory_bytes", "sink_token_length"))):
        if digits := re.match(r"\d{1,18}(?=[,_eE]\d| ?[KMGkmg])", given.text):
            return {
                "name": Quoted(given.name, given.evidence),
                "text": given,
                "read": Quoted(digits[0], given.evidence),
            }
    return None


def _batch_above_engine(s: Backend) -> Found:
    model, built = s.model, s.facts.get(Key.MAX_BATCH_SIZE, Standing.BUILT)
    given = Quoted(str(model.max_batch_size), model.batch_evidence) if model and model.batch_evidence else None
    return {"given": above(given, built), "built": built}


def _window_list(s: Backend) -> Item | None:
    given = s.parameter("max_attention_window_size")
    return given if given and "," in given.text else None


_ROWS = (
    Row(
        ParameterNotice.IGNORED,
        "{name} is {text}, and the backend ignores all after {read}",
        "It reads a number up to the first character that is no digit, and gives no error.",
        "Write {name} as plain digits, with no unit or separator.",
        when=lambda s: _cut_short(s) if s.native else None,
        severity=WARNING,
    ),
    Row(
        ParameterNotice.IGNORED,
        "The backend has no parameter {name}, and ignores it",
        "An unknown key gives no message, so {meant} keeps its default.",
        "Rename it to {meant}.",
        when=_misspelt,
        severity=WARNING,
    ),
    Row(
        ParameterNotice.IGNORED,
        "Setting {names} under parameters has no effect",
        "The backend takes these limits from the engine, and ignores such a key without a message.",
        "Remove the entry. To change the limit, rebuild the engine with the trtllm-build flag of that name.",
        when=lambda s: {
            "names": _names([each for name, each in s.parameters.items() if name in _BUILD_LIMITS.split()]),
            "backend": s.native,
        },
        span=Span(before="0.21"),
        severity=INFO,
    ),
    Row(
        ParameterNotice.IGNORED,
        "This release of the backend does not read {names}",
        "The key belongs to another release, and is ignored.",
        "Remove it, and start from the template of the backend's own release. From 0.12 to 0.14, two keys are read "
        "only as multiBlockMode and enableContextFMHAFP32Acc; worker_path is executor_worker_path from 0.10.",
        when=_unread,
        severity=INFO,
    ),
    Row(
        ParameterNotice.IGNORED,
        "enable_trt_overlap is on, and this release ignores it",
        "The backend reads it only to print that it is deprecated.",
        "Remove it.",
        when=lambda s: {"overlap": among(s.parameter("enable_trt_overlap"), "true 1"), "backend": s.native},
        span=Span("0.10", "0.21"),
        cure=("overlap", None),
        severity=INFO,
    ),
    Row(
        ParameterNotice.IGNORED,
        "batch_scheduler_policy is {policy}, which the backend does not know",
        "It takes guaranteed_no_evict and max_utilization, in lower case, and uses the first for anything else.",
        "Set batch_scheduler_policy to one of those two.",
        when=lambda s: {
            "policy": given
            if (given := s.parameter("batch_scheduler_policy")) and given.text not in POLICIES.split()
            else None,
            "backend": s.native,
        },
        cure=("policy", "guaranteed_no_evict"),
        severity=INFO,
    ),
    Row(
        ParameterNotice.IGNORED,
        "decoding_mode is {mode}, which the backend does not know",
        "It falls back on top_k_top_p, or on beam_search when max_beam_width is above 1.",
        "Leave it empty, or set top_k, top_p, top_k_top_p, beam_search, medusa, eagle, redrafter or lookahead.",
        when=lambda s: {"mode": outside(s.parameter("decoding_mode"), MODES), "backend": s.native},
        cure=("mode", None),
        severity=INFO,
    ),
    Row(
        ParameterNotice.IGNORED,
        "max_attention_window_size is the list {windows}, and this release reads only its first number",
        "That window then applies to every layer, those with full attention included.",
        "Remove it, or upgrade to 0.13 or later, which takes a list.",
        when=lambda s: {"windows": _window_list(s), "backend": s.native},
        span=Span(before="0.13"),
        severity=WARNING,
    ),
    Row(
        FeatureNotice.IDLE,
        "The LoRA cache is configured, but the engine was built without the LoRA plugin",
        "The lora_cache parameters are ignored, and no adapter can be used.",
        "Remove them, or rebuild with --lora_plugin auto, --lora_target_modules and --max_lora_rank.",
        when=lambda s: {
            "cache": next((each for name, each in s.parameters.items() if name.startswith("lora_cache_")), None),
            "engine": None if is_on(s.built("use_lora_plugin")) else s.not_built("lora_plugin"),
        },
        severity=INFO,
    ),
    Row(
        FeatureNotice.IDLE,
        "max_batch_size is {given} in config.pbtxt, but the engine runs at most {built} requests at once",
        "The engine's own limit governs in-flight batching. Further requests wait, with no error.",
        "For more concurrency, rebuild the engine with a larger --max_batch_size.",
        when=_batch_above_engine,
        severity=INFO,
    ),
)

TOPIC = topic_of(
    _ROWS,
    Backend,
    harmless(
        "[WARNING] Cannot find parameter with name", "An optional parameter was left out, and its default applies."
    ),
    harmless("enable_trt_overlap is deprecated and will be ignored", "An old parameter is ignored."),
)
