"""SGLang: its launch flags and version, which is enough for the layout rules."""

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.formats.shell import Command
from inspectors.runtimes.defaults import USUAL, default_facts
from inspectors.runtimes.reading import Kind, Reading, read_launch
from inspectors.runtimes.runtime import Runtime
from inspectors.runtimes.signature import Mark, Signature, after, mentions

_FLAGS = {
    Key.MODEL_PATH: "model_path model",
    Key.TP: "tp_size tensor_parallel_size tp",
    Key.PP: "pp_size pipeline_parallel_size pp",
    Key.MAX_BATCH_SIZE: "max_running_requests",
    Key.FRACTION: "mem_fraction_static mem_frac",
    Key.KV_DTYPE: "kv_cache_dtype",
    Key.QUANTIZATION: "quantization",
}


def _read_launch(command: Command) -> Reading | None:
    is_server = command.program != "sglang" or command.arguments[:1] == ("serve",)
    reading = read_launch(command, "sglang", _FLAGS) if is_server else None
    if reading and (option := command.option("enable_dp_attention") or command.option("attn_dp_size")):
        # Attention is then split over fewer GPUs than the flag for TP says.
        reading.add(Key.UNSIZED, f"data-parallel attention ({option.spelling})", Standing.CONFIGURED, option.evidence)
    return reading


RUNTIME = Runtime(
    id="sglang",
    title="SGLang",
    signatures=(
        *mentions("SGLang", "sglang", packages=("sglang",)),
        after("server_args=ServerArgs(model_path='", r"(?P<model_path>[^']+)'", Mark.LAUNCHED),
        Signature("Load weight begin. avail mem="),
    ),
    commands=dict.fromkeys(("sglang", "sglang.launch_server"), _read_launch),
    defaults=lambda facts: default_facts("SGLang", facts.version, USUAL),
    spellings={key: "--" + names.split()[0].replace("_", "-") for key, names in _FLAGS.items()},
    wants={Kind.MODEL: "the model's config.json, for its shape", Kind.LAUNCH: "the launch command"},
)
