"""Calls to a model server over the KServe v2 protocol, and why they are refused."""

from enum import auto
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.served import Shape
from inspectors.facts.vocabulary import SignEnum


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


class InferRequest(NamedTuple):
    tensors: tuple[SentTensor, ...]
    whole: bool


class ClientSign(SignEnum):
    SHAPE_REFUSED = auto()
    ELEMENTS_DIFFER = auto()
    BATCHES_DIFFER = auto()
    BATCH_TOO_LARGE = auto()
    TYPE_REFUSED = auto()
    TYPE_UNKNOWN = auto()
    TYPE_NEEDS_BINARY = auto()
    TENSOR_UNKNOWN = auto()
    INPUTS_MISSING = auto()
    UNARY_CALL = auto()
    VERSION_UNKNOWN = auto()
    CONTROL_REFUSED = auto()
    HTTP_TO_GRPC = auto()
    ENCODING_REFUSED = auto()
    LLM_REQUEST_REFUSED = auto()
    LOAD_TEST_INPUTS = auto()
    ACCESS_RESTRICTED = auto()
