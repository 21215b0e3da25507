"""Calls to a model server over the KServe v2 protocol."""

import re
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.served import Shape

_TYPES = re.compile(r"BOOL|BYTES|U?INT(?:8|16|32|64)|FP(?:16|32|64)|BF16")


class ModelCall(NamedTuple):
    """A URL that asks a model for an answer."""

    model: str
    version: int | None
    endpoint: str
    port: int | None
    evidence: Evidence


class ControlCall(NamedTuple):
    """A URL that loads or unloads a model."""

    evidence: Evidence


class SentTensor(NamedTuple):
    name: str
    type: str | None
    shape: Shape | None
    elements: int | None
    """How many values its `data` holds."""
    evidence: Evidence

    @property
    def has_valid_type(self) -> bool:
        return bool(_TYPES.fullmatch(self.type or ""))

    @property
    def has_invalid_type(self) -> bool:
        """A type that is left out or is a variable is neither valid nor invalid."""
        return bool(self.type and "$" not in self.type and not self.has_valid_type)

    @property
    def needs_binary(self) -> bool:
        """Whether it holds 16-bit floats as JSON, which Triton does not take."""
        return self.type in ("FP16", "BF16") and bool(self.elements)


class InferRequest(NamedTuple):
    tensors: tuple[SentTensor, ...]
    whole: bool
