"""SGLang: LoRA adapters."""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.lora import LoraKey, LoraSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]

_KEPT, _ACTIVE = "max_loaded_loras max_host_loras", "max_loras_per_batch max_device_loras"


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    if paths := settings.get("lora_paths lora_path", Origin.LAUNCH):
        yield Fact(LoraKey.ON, True, Standing.DERIVED, paths.evidence)


_ROWS = (
    Row(
        LoraSign.OFF,
        "A LoRA adapter is requested, but LoRA is not enabled",
        "The server reserves memory for adapters only when it is started for them.",
        "Add --enable-lora and --lora-paths name=path to the launch.",
        ("LoRA is not enabled. Please set `--enable-lora`", "but LoRA is not enabled. Please launch"),
        lambda s: {"asked": s.asked("lora_path"), "launch": s.lacks("enable_lora lora_paths lora_path")},
    ),
    Row(
        LoraSign.MODULES,
        "The adapter's target modules are not among those that the server was started for",
        "Buffers exist only for --lora-target-modules, which SGLang can infer only from a plain list of names.",
        "Start the server with --lora-target-modules all, or list every module of the adapter.",
        (
            "that are not included in the specified --lora-target-modules",
            "only supports inferring LoRA target modules",
            "SGLang does not recognize target_modules=",
        ),
    ),
    Row(
        LoraSign.FEATURE,
        "The adapter adds tokens to the vocabulary, which SGLang does not support",
        "It has no room for the new tokens' embeddings.",
        "Merge the adapter into the base model with PEFT's merge_and_unload(), and serve the merged model.",
        ("added tokens are not supported yet", "doesn't support adapters that add tokens to the vocabulary"),
    ),
    Row(
        LoraSign.CACHE_FULL,
        "Every LoRA slot on the GPU is taken",
        "--max-loras-per-batch sets the slots. Pinned adapters and the base model each hold one.",
        "Raise --max-loras-per-batch, which costs GPU memory, or pin fewer adapters.",
        ("No available buffer slots found", "not allowed to pin all slots in the LoRA memory pool"),
    ),
    Row(
        LoraSign.NOT_FOUND,
        "The request names a LoRA adapter that is not loaded",
        "lora_path in a request is the name that the adapter was loaded under, not its folder.",
        "Use a name from --lora-paths name=path, or load the adapter first with /load_lora_adapter.",
        ("requested LoRA adapters are not loaded", "Got LoRA adapter that has never been loaded"),
    ),
)

TOPIC = topic_of(
    _ROWS,
    Setup,
)._replace(
    settings={Origin.LAUNCH: {LoraKey.ON: "enable_lora", LoraKey.MAX_RANK: "max_lora_rank"}},
    spellings={LoraKey.MAX_RANK: "--max-lora-rank"},
    derive=_derive,
)
