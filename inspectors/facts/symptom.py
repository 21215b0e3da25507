"""Neutral symptoms. A runtime turns its own wording into these, and rules judge them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import auto

from inspectors.facts.fact import Evidence
from inspectors.facts.vocabulary import AnySign


class Sign(AnySign):
    # Any line that is an error has one of these three, unless a sign below is more exact.
    ERROR = auto()  # cause unknown
    FOLLOW_ON = auto()  # only ever the result of an earlier error
    HARMLESS = auto()

    CACHE_MANAGER_HAS_NO_HEADS = auto()
    CHUNKING_DISABLED = auto()
    CHUNKING_REFUSED = auto()
    CONFIG_INVALID = auto()
    CONFIG_UNREADABLE = auto()
    CUDA_ILLEGAL_ACCESS = auto()
    CUDA_INVALID_HANDLE = auto()
    CUDA_IPC_FAILED = auto()
    ENGINE_INCOMPATIBLE = auto()
    ENSEMBLE_TENSOR_MISSING = auto()
    FRACTION_REFUSED = auto()
    HEADS_DO_NOT_DIVIDE = auto()
    MODEL_UNAVAILABLE = auto()
    NO_MODEL_VERSION = auto()
    OUT_OF_GPU_MEMORY = auto()
    PARAMETER_MISREAD = auto()
    PLACEHOLDER = auto()
    PLACEHOLDER_FILLED = auto()
    POOL_SHRANK_LIMITS = auto()
    NO_MEMORY_FOR_POOL = auto()
    LENGTH_ABOVE_CONTEXT = auto()
    WEIGHTS_DO_NOT_SPLIT = auto()
    POOL_TOO_SMALL = auto()
    PROMPT_TOO_LONG = auto()
    REUSE_DISABLED = auto()
    REUSE_REFUSED = auto()
    SHARED_MEMORY_FULL = auto()
    STREAMING_REFUSED = auto()
    SYSTEM_PROMPT_CACHE_REFUSED = auto()
    WORLD_SIZE_REFUSED = auto()

    @property
    def fails(self) -> bool:
        return self not in (Sign.HARMLESS, Sign.REUSE_DISABLED, Sign.CHUNKING_DISABLED, Sign.POOL_SHRANK_LIMITS)


@dataclass(eq=False)
class Symptom:
    """A line that shows a sign."""

    sign: AnySign
    evidence: Evidence
    details: dict[str, str] = field(default_factory=dict)
    logged: bool = True
    """False when it is predicted from a file, and no runtime has said so yet."""
    count: int = 1
    survived: bool = False
    """The server went on to start after it."""


def detail(symptoms: Iterable[Symptom], name: str) -> str | None:
    """The first that is not empty."""
    return next((symptom.details[name] for symptom in symptoms if symptom.details.get(name)), None)
