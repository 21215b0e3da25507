"""Converting a checkpoint, building an engine, and loading it."""

from collections.abc import Mapping
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Setting
from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey


class EngineKey(AnyKey):
    BUILT_ON = "built_on", "Engine built on"
    MATCHING_IMAGE = "matching_image", "Container release that ships the engine's version"
    BUILDER_IMAGE = "builder_image", "TensorRT container release"
    PLAN_IMAGE = "plan_image", "Triton container release, for TensorRT plans"
    ABSENT_RANKS = "absent_ranks", "Ranks with no engine file", Unit.LIST
    STREAMING_LLM = "streaming_llm", "StreamingLLM", Unit.FLAG


class BuildStep(NamedTuple):
    """One call of a converter or a builder. A deployment's settings do not say which call they belong to."""

    program: str
    flags: Mapping[str, Setting]
    evidence: Evidence

    def whole(self, name: str) -> int | None:
        return self.flags[name].whole if name in self.flags else None

    def value(self, *names: str) -> str | None:
        found = next((self.flags[name] for name in names if name in self.flags), None)
        return found.value if found and isinstance(found.value, str) else None
