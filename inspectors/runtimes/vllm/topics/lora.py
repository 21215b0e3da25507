"""vLLM: LoRA adapters."""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.lora import LoraKey, LoraSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of
from inspectors.runtimes.signature import harmless
from inspectors.runtimes.vllm.defaults import version

Row = Restriction[Setup]

_MERGE = "merge it into the base model with PEFT's merge_and_unload(), and serve the merged model"
_RANK_OFFERED_SINCE = {
    1: (0, 11, 1),
    8: (0, 0, 0),
    16: (0, 0, 0),
    32: (0, 0, 0),
    64: (0, 0, 0),
    128: (0, 5, 0),
    256: (0, 5, 0),
    320: (0, 8, 0),
    512: (0, 8, 0),
}


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    release, source = version(facts), Evidence("vLLM default", None, "")
    ranks = [rank for rank, since in _RANK_OFFERED_SINCE.items() if release >= since]
    yield Fact.read(LoraKey.RANKS, ranks, Standing.DEFAULT, source)
    if facts.flag(LoraKey.ON) and (Key.SETTINGS_FILE in facts or settings.of(Origin.LOGGED)):
        yield Fact.read(LoraKey.MAX_RANK, 16, Standing.DEFAULT, source)


_ROWS = (
    Row(
        LoraSign.OFF,
        "LoRA adapters are given, but LoRA is not enabled",
        "Naming adapters does not turn LoRA on, so they fail to load, or requests for them fail.",
        "Add --enable-lora to the launch; in Python, pass enable_lora=True to LLM().",
        ("but LoRA is not enabled!", "LoRA is not enabled. Use --enable-lora"),
        lambda s: {"adapters": s.given("lora_modules"), "launch": s.lacks("enable_lora")},
        late=True,
    ),
    Row(
        LoraSign.FEATURE,
        "The adapter's file holds {weight}, which is not a LoRA weight",
        "It is a full weight, saved because of modules_to_save or because the embeddings were resized for new tokens.",
        f"Save the adapter without modules_to_save and with save_embedding_layers=False, or {_MERGE}.",
        " {weight:word} is unsupported LoRA weight",
    ),
    Row(
        LoraSign.FEATURE,
        "The adapter changes the size of the vocabulary",
        "It was trained with added tokens. Up to 0.11.0 vLLM has room for a few; later releases take none.",
        f"On an old release, raise --lora-extra-vocab-size to 512. Otherwise {_MERGE}.",
        ("is greater than lora_extra_vocab_size", "must be consistent with the base model's vocabulary size"),
    ),
    Row(
        LoraSign.MODULES,
        "The adapter's target_modules include layers that vLLM cannot adapt in this model",
        "The quoted line lists the supported and the received ones. The usual extras are lm_head, embed_tokens, a "
        "vision tower or MoE experts.",
        f"Retrain with target_modules limited to the supported layers, or {_MERGE}. A later vLLM may support more.",
        ", expected target modules in",
    ),
    Row(
        LoraSign.CACHE_FULL,
        "One batch needs {wanted} adapters, and --max-loras is {slots}",
        "Each adapter in a batch needs a slot on the GPU.",
        "Set --max-loras to {wanted} or more. Each slot costs GPU memory.",
        "Number of requested LoRAs ({wanted}) is greater than the number of GPU LoRA slots ({slots})",
    ),
    Row(
        LoraSign.NOT_FOUND,
        "vLLM found no adapter at {path}",
        "That is neither a folder with adapter_config.json that the server can see, nor a Hub repository it can reach.",
        "Give --lora-modules as name=path, with the absolute path of the adapter's folder, and mount it in the "
        "container. Several adapters are separated by spaces, with no list brackets.",
        "No adapter found for {path:word}",
        folds=("{path}", "RepositoryNotFoundError", "HFValidationError"),
    ),
)

TOPIC = topic_of(
    _ROWS,
    Setup,
    harmless(
        "Using default LoRA kernel configs", "No tuned kernel settings exist for this GPU, and the defaults work."
    ),
)._replace(
    settings={Origin.LAUNCH: {LoraKey.ON: "enable_lora", LoraKey.MAX_RANK: "max_lora_rank"}},
    spellings={LoraKey.MAX_RANK: "--max-lora-rank"},
    derive=_derive,
)
