"""vLLM: launch settings."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.launch import LaunchSign, LaunchTrait
from inspectors.facts.versions import Span
from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.options_files import flags_win, options_reader, read_entries, share_of_flags
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.signature import Signature, after
from inspectors.runtimes.topic import Topic, foretold
from inspectors.runtimes.vllm.commands import FLAGS
from inspectors.runtimes.vllm.defaults import is_v1, version

_STEP = r"max_num_batched_tokens \((?P<step>\d{1,12})\)"
_ENGINE_ARGUMENTS = {"gpu_memory_utilization", "tensor_parallel_size", "max_model_len", "enforce_eager", "max_num_seqs"}

_SIGNATURES = (
    Signature(
        ") is greater than the derived max_model_len",
        r"(?:[Ee]rror|ERROR).*User-specified max_model_len \((?P<asked>\d{1,12})\)"
        r"(?: is greater than the derived max_model_len \(\w+=(?P<derived>\d{1,12}))?",
        Sign.LENGTH_ABOVE_CONTEXT,
    ),
    Signature(
        ") must be greater than or equal to max_num_seqs",
        rf"{_STEP} must be greater than or equal to max_num_seqs \((?P<batch>\d{{1,12}})\)",
        LaunchSign.STEP_BELOW_BATCH,
    ),
    Signature(
        ") is smaller than max_model_len",
        rf"{_STEP} is smaller than max_model_len \((?P<length>\d{{1,12}})\)",
        LaunchSign.STEP_BELOW_LENGTH,
    ),
    Signature(
        "you should provide the model as a positional argument",
        r"Error: With `vllm serve`, you should",
        LaunchSign.MODEL_ARGUMENT_IS_A_FLAG,
    ),
    Signature("Error: `model` should be provided as the first positional", sign=LaunchSign.MODEL_ARGUMENT_MISSING),
    Signature("Error: No model specified! Please specify model", sign=LaunchSign.MODEL_ARGUMENT_MISSING),
    after("Unable to read the config file at ", r"(?P<path>\S+?)\.?(?:\s|$)", sign=LaunchSign.OPTIONS_UNREADABLE),
    Signature("Error: Config file must be of a yaml/yml type", sign=LaunchSign.OPTIONS_UNREADABLE),
    Signature("vllm: error: "),
    Signature("vllm serve: error: "),
)


def _read_backend_model(document: JsonDocument) -> Reading | None:
    """The model.json of Triton's vLLM backend, which holds the engine's arguments."""
    root, name = document.root, document.text.name
    is_telling = name.rpartition("/")[2] == "model.json" or (root.keys() & _ENGINE_ARGUMENTS and not document.start)
    if not (is_telling and isinstance(root.get("model"), str) and share_of_flags(document, "vllm") > 0.6):
        return None
    return read_entries(Reading(name, Kind.OPTIONS, frozenset({"vllm"})), document, FLAGS)


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    """V0 chunks prompts by itself only above 32,768 tokens. Until 0.11.1, V1 chunks them whatever it is told."""
    for facts in (engine.facts for engine in deployment.engines if engine.facts.version):
        written, chunked = facts.get(Key.MAX_BATCHED_TOKENS, Standing.CONFIGURED), facts.flag(Key.CHUNKED_CONTEXT)
        step, length = facts.count(Key.MAX_BATCHED_TOKENS), facts.count(Key.MAX_SEQ_LEN)
        if not (written and step and length and step < length) or chunked or Key.SETTINGS_FILE not in facts:
            continue
        off = Key.CHUNKED_CONTEXT not in facts and length <= 32768 and facts.stated(Key.MAX_SEQ_LEN)
        if (chunked is False and version(facts) >= (0, 11, 1)) if is_v1(facts) else (chunked is False or off):
            yield foretold(LaunchSign.STEP_BELOW_LENGTH, written.evidence, step=str(step), length=str(length))


TOPIC = Topic(
    _SIGNATURES,
    traits={
        LaunchTrait.UNDERSCORES_FOR_DASHES: Span(since="0.5.1"),
        LaunchTrait.MODEL_MAY_COME_LAST: Span(),
        LaunchTrait.REFUSES_MODEL_FLAG: Span("0.8.5", "0.11.1"),
        LaunchTrait.REFUSES_PAIRS_FOR_JSON: Span(since="0.10"),
        LaunchTrait.REFUSES_JSON_FOR_PAIRS: Span(before="0.8.4"),
        LaunchTrait.LOWER_CASE_K_IS_1000: Span(),
    },
    derive=flags_win,
    predict=_predict,
    read_json=_read_backend_model,
    read_text=options_reader("vllm", FLAGS),
)
