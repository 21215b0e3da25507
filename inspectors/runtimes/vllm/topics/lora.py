"""vLLM: LoRA adapters."""

from collections.abc import Iterator

from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.lora import LoraKey
from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic
from inspectors.runtimes.vllm.defaults import version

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


TOPIC = Topic(
    (
        harmless(
            "Using default LoRA kernel configs", "No tuned kernel settings exist for this GPU, and the defaults work."
        ),
    ),
    settings={Origin.LAUNCH: {LoraKey.ON: "enable_lora", LoraKey.MAX_RANK: "max_lora_rank"}},
    spellings={LoraKey.MAX_RANK: "--max-lora-rank"},
    derive=_derive,
)
