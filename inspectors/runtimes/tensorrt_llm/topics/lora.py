"""TensorRT-LLM: whether LoRA is on, and its largest rank."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.lora import LoraKey
from inspectors.runtimes.topic import Topic

_PLUGIN_OFF = ("", "false", "0", "null", "none", "disable", "[]", "{}")


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    plugin = settings.get("*.lora_plugin", Origin.ENGINE) or settings.get("lora_plugin use_lora_plugin", Origin.BUILD)
    if plugin and plugin.text.lower() in _PLUGIN_OFF:
        plugin = None
    enabled_by = settings.get("*.lora_config.max_lora_rank *.lora_config.lora_dir", Origin.LAUNCH) or plugin
    if not enabled_by:
        return
    yield Fact(LoraKey.ON, True, Standing.DERIVED, enabled_by.evidence)
    for origin in (Origin.LAUNCH, Origin.ENGINE, Origin.BUILD):
        if (rank := settings.get("*.max_lora_rank", origin)) and (limit := rank.whole):
            yield Fact(LoraKey.MAX_RANK, limit, origin.standing, rank.evidence, rank.spelling)


TOPIC = Topic(spellings={LoraKey.MAX_RANK: "--max_lora_rank"}, derive=_derive)
