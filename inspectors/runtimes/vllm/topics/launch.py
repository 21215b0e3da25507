"""vLLM: launch settings."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchSign
from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.options_files import flags_win, options_reader, read_entries, share_of_flags
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic, foretold
from inspectors.runtimes.vllm.commands import FLAGS
from inspectors.runtimes.vllm.defaults import is_v1, version

_ENGINE_ARGUMENTS = {"gpu_memory_utilization", "tensor_parallel_size", "max_model_len", "enforce_eager", "max_num_seqs"}

_SIGNATURES = (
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
    derive=flags_win,
    predict=_predict,
    read_json=_read_backend_model,
    read_text=options_reader("vllm", FLAGS),
)
