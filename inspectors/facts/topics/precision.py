"""Data types, quantisation and kernels, against a GPU's generation and a model's sizes."""

from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey


class PrecisionKey(AnyKey):
    ATTENTION_KERNEL = "attention_kernel", "Attention kernel asked for"
    FUSED_ATTENTION = "fused_attention", "Context FMHA", Unit.FLAG
    FP8_ATTENTION = "fp8_attention", "FP8 context FMHA", Unit.FLAG
    CHECKPOINT_METHOD = "checkpoint_method", "Checkpoint's quantisation method"
    KERNEL_TILE = "kernel_tile", "Rows in a quantised kernel's tile", Unit.COUNT


class CmakeRun(NamedTuple):
    """A run of CMake that configures Edge-LLM's build."""

    evidence: Evidence
    architectures: tuple[str, ...] = ()
    """As its output lists them."""
    has_toolchain: bool = False
