"""The models of a model repository."""

from dataclasses import dataclass

from inspectors.facts.fact import Evidence

MAX_STEPS = 200
"""The wiring of a larger ensemble is not checked."""

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Tensor:
    """What is None is left out, or is a placeholder."""

    name: str
    type: str | None
    """As a config writes it: `TYPE_FP32`."""
    dims: Shape | None
    reshape: Shape | None
    optional: bool
    evidence: Evidence


@dataclass(frozen=True)
class TensorLink:
    """An ensemble step's tensor, and the name under which the ensemble passes it on."""

    tensor: str
    wire: str
    evidence: Evidence


@dataclass(frozen=True)
class EnsembleStep:
    model: str
    inputs: tuple[TensorLink, ...]
    outputs: tuple[TensorLink, ...]
    evidence: Evidence
    version: int | None
    """-1 is the latest, and one that is left out is 0."""
    version_evidence: Evidence | None


@dataclass(frozen=True)
class VersionPolicy:
    latest: int | None = 1
    """How many of the highest versions are loaded. None is all of them."""
    specific: tuple[int, ...] | None = None
    evidence: Evidence | None = None

    def chosen(self, present: list[int]) -> list[int]:
        if self.specific is not None:
            return [version for version in present if version in self.specific]
        return sorted(present, reverse=True)[: self.latest]


@dataclass(frozen=True)
class ServedModel:
    """One entry of a model repository."""

    name: str | None
    evidence: Evidence
    backend: str | None
    whole: bool
    """False for a fragment: what it leaves out is unknown."""
    serves_llm: bool
    decoupled: bool | None
    decoupled_evidence: Evidence | None
    takes: tuple[Tensor, ...]
    gives: tuple[Tensor, ...]
    steps: tuple[EnsembleStep, ...]
    max_batch_size: int | None
    """None when it is left out, since a backend may then choose it."""
    batch_evidence: Evidence | None
    policy: VersionPolicy
    filename: str | None
    """The file that each version folder must hold, where that is known."""
    instances: tuple[int, Evidence] | None = None
    """The count of its instance group, if it has just one and that is on the CPU."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(tensor.name for tensor in self.takes)

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(tensor.name for tensor in self.gives)


def fits(one: Shape, other: Shape) -> bool:
    """-1 stands for any size."""
    return len(one) == len(other) and all(a == b or -1 in (a, b) for a, b in zip(one, other, strict=True))


def show_shape(shape: Shape) -> str:
    shown = ", ".join(map(str, shape[:12]))
    return f"[{shown}, …]" if len(shape) > 12 else f"[{shown}]"
