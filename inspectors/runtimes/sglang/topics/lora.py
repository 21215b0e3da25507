"""SGLang: LoRA adapters."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.lora import LoraKey
from inspectors.runtimes.topic import Topic


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    if paths := settings.get("lora_paths lora_path", Origin.LAUNCH):
        yield Fact(LoraKey.ON, True, Standing.DERIVED, paths.evidence)


TOPIC = Topic(
    settings={Origin.LAUNCH: {LoraKey.ON: "enable_lora", LoraKey.MAX_RANK: "max_lora_rank"}},
    spellings={LoraKey.MAX_RANK: "--max-lora-rank"},
    derive=_derive,
)
