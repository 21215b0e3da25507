"""What a runtime's folder provides."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from inspectors.facts.budget import KvBudget
from inspectors.facts.fact import Fact, Facts
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span
from inspectors.formats.json_text import JsonDocument
from inspectors.formats.shell import Command
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Reading
from inspectors.runtimes.signature import Signature


class Trait(Enum):
    """A behaviour that a runtime has in some releases. Rules ask for traits, never for a runtime by name."""

    REUSE_NEEDS_PAGED_FMHA = auto()
    STOPS_WITHOUT_PAGED_FMHA = auto()
    WARNS_WITHOUT_PAGED_FMHA = auto()
    BUILD_LACKS_PAGED_FMHA_FLAG = auto()
    STOPS_WHEN_POOL_TOO_SMALL = auto()
    FRACTION_MUST_BE_BELOW_ONE = auto()
    DROPS_REMAINDER_LAYERS = auto()
    ENGINE_NEEDS_ITS_RELEASE = auto()
    IGNORES_GENERATION_CONFIG = auto()
    CACHE_MANAGER_FLOORS_KV_HEADS = auto()
    SAVING_FP8_PROMPT_CORRUPTS = auto()
    SAVING_FP8_PROMPT_REFUSED = auto()


@dataclass(frozen=True)
class Runtime:
    id: str
    title: str
    host: str | None = None
    """The id of the model server that can load it. The two then make one deployment."""
    serves_llm: bool = True
    has_pipeline_stages: bool = True
    signatures: tuple[Signature, ...] = ()
    commands: Mapping[str, Callable[[Command], Reading | None]] = field(default_factory=dict)
    """By program, script or module name."""
    read_json: Callable[[JsonDocument], Reading | None] = lambda document: None
    read_text: Callable[[Text], Iterable[Reading]] = lambda text: ()
    """For a format of its own."""
    defaults: Callable[[Facts], Iterable[Fact]] = lambda facts: ()
    """Its defaults for that version, and what else follows from the facts."""
    kv_budget: Callable[[Facts], KvBudget] | None = None
    spellings: Mapping[Key, str] = field(default_factory=dict)
    traits: Mapping[Trait, Span] = field(default_factory=dict)
    wants: Mapping[str, str] = field(default_factory=dict)
    """By kind of input: how to ask for it when it is missing."""

    @property
    def neutral(self) -> bool:
        return not self.id

    @property
    def family(self) -> str:
        return self.host or self.id
