"""Data types, quantisation and kernels, against a GPU's generation and a model's sizes."""

from enum import auto

from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey, AnyTrait, SignEnum


class PrecisionKey(AnyKey):
    ATTENTION_KERNEL = "attention_kernel", "Attention kernel asked for"
    FUSED_ATTENTION = "fused_attention", "Context FMHA", Unit.FLAG
    FP8_ATTENTION = "fp8_attention", "FP8 context FMHA", Unit.FLAG
    CHECKPOINT_METHOD = "checkpoint_method", "Checkpoint's quantisation method"
    KERNEL_TILE = "kernel_tile", "Rows in a quantised kernel's tile", Unit.COUNT


class PrecisionSign(SignEnum):
    BUILT_FOR_OTHER_GPU = auto()  # built; gpu, has; options; doubt
    # The GPU is of the wrong generation. A symptom's `least` is the capability that it takes.
    NO_BFLOAT16 = auto()
    NO_QUANTISED_KERNEL = auto()
    NO_FP8 = auto()
    NO_FP4 = auto()
    NO_FP8_CACHE = auto()
    NO_INT8 = auto()
    NO_FLASH_ATTENTION = auto()
    NO_FLASH_ATTENTION_3 = auto()
    NO_SINKS = auto()
    NO_LATENT_KERNEL = auto()
    NO_DEEP_GEMM = auto()
    NO_CHOSEN_KERNEL = auto()
    NO_FUSED_ATTENTION = auto()
    NO_PAGED_ATTENTION = auto()
    NO_FP8_ATTENTION = auto()
    NO_XFORMERS = auto()
    KERNEL_NOT_COMPILED = auto()
    GPU_TOO_OLD = auto()
    GPU_TOO_NEW = auto()
    KERNEL_TOO_LARGE = auto()

    DTYPE_REFUSED = auto()
    FLOAT16_REFUSED = auto()
    METHOD_CONTRADICTED = auto()
    METHOD_WITHOUT_CONFIG = auto()
    METHOD_UNKNOWN = auto()
    CACHE_FORMAT_REFUSED = auto()
    NO_ATTENTION_BACKEND = auto()
    HEAD_SIZE_REFUSED = auto()
    BLOCK_SIZE_REFUSED = auto()


class PrecisionTrait(AnyTrait):
    FLAG_MUST_MATCH_CHECKPOINT = auto()
    """Runs FP8 and FP4 checkpoints on older GPUs, with weight-only kernels."""
