"""vLLM: its launch flags and version, which is enough for the layout rules."""

from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.formats.shell import Command
from inspectors.runtimes.defaults import USUAL, default_facts
from inspectors.runtimes.reading import Kind, Reading, read_launch
from inspectors.runtimes.runtime import Runtime
from inspectors.runtimes.signature import VERSION, Mark, Signature, after, mentions

_FLAGS = {
    Key.MODEL_PATH: "model",
    Key.TP: "tensor_parallel_size tp",
    Key.PP: "pipeline_parallel_size pp",
    Key.MAX_BATCH_SIZE: "max_num_seqs",
    Key.FRACTION: "gpu_memory_utilization",
    Key.BLOCK_SIZE: "block_size",
    Key.KV_DTYPE: "kv_cache_dtype",
    Key.KV_REUSE: "enable_prefix_caching",
    Key.QUANTIZATION: "quantization",
}


def _read_launch(command: Command) -> Reading | None:
    is_server = command.program != "vllm" or command.arguments[:1] == ("serve",)
    return read_launch(command, "vllm", _FLAGS, model_at=1) if is_server else None


RUNTIME = Runtime(
    id="vllm",
    title="vLLM",
    signatures=(
        *mentions("vLLM", "vllm", packages=("vllm",)),
        after("vLLM API server version ", rf"(?P<runtime_version>{VERSION})", Mark.LAUNCHED),
        after(" LLM engine (v", rf"(?P<runtime_version>{VERSION}).*?model='(?P<model_path>[^']+)'"),
        after(" LLM engine (v", r".*\btensor_parallel_size=(?P<tp>\d+)"),
        Signature("must be divisible by tensor parallel size", sign=Sign.HEADS_DO_NOT_DIVIDE),
        Signature("Engine core initialization failed", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),
    ),
    commands=dict.fromkeys(("vllm", "vllm.entrypoints.openai.api_server"), _read_launch),
    defaults=lambda facts: default_facts("vLLM", facts.version, USUAL),
    spellings={key: "--" + names.split()[0].replace("_", "-") for key, names in _FLAGS.items()},
    wants={Kind.MODEL: "the model's config.json, for its shape", Kind.LAUNCH: "the launch command"},
)
