"""vLLM: launch settings."""

from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.options_files import flags_win, options_reader, read_entries, share_of_flags
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic
from inspectors.runtimes.vllm.commands import FLAGS

_ENGINE_ARGUMENTS = {"gpu_memory_utilization", "tensor_parallel_size", "max_model_len", "enforce_eager", "max_num_seqs"}

_SIGNATURES = (
    Signature("vllm: error: "),
    Signature("vllm serve: error: "),
)


def _read_backend_model(document: JsonDocument) -> Reading | None:
    """The model.json of Triton's vLLM backend, which holds the engine's arguments."""
    root, name = document.root, document.text.name
    is_likely = name.rpartition("/")[2] == "model.json" or (root.keys() & _ENGINE_ARGUMENTS and not document.start)
    if not (is_likely and isinstance(root.get("model"), str) and share_of_flags(document, "vllm") > 0.6):
        return None
    return read_entries(Reading(name, Kind.OPTIONS, frozenset({"vllm"})), document, FLAGS)


TOPIC = Topic(_SIGNATURES, derive=flags_win, read_json=_read_backend_model, read_text=options_reader("vllm", FLAGS))
