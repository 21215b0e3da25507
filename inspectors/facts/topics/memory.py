"""GPU memory and the KV pool: where a server was when memory ran out, and what it says of its pool."""

from enum import auto

from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey, AnyNotice, AnyTrait


class MemoryKey(AnyKey):
    OFFLOAD = "weight_offload", "Weights kept in host RAM"
    QUANTISE_ON_LOAD = "quantise_on_load", "Weights quantised while they load"
    LOADER = "weight_loader", "Weights' load format"
    KEEPS_LOGITS = "keeps_prompt_logits", "Logits kept for every prompt token", Unit.FLAG
    GRAPH_BATCH = "graph_batch", "Largest batch with a CUDA graph", Unit.COUNT
    MEDIA_LIMIT = "media_in_trial_run", "Images and videos in the trial run"
    ADMISSION = "admission_caution", "Caution in admitting requests", Unit.NUMBER
    GPU_TENSOR_POOL = "gpu_tensor_pool", "GPU pool for tensors between models"
    WORKSPACE = "attention_workspace", "FlashInfer's workspace"
    BATCH_SENT = "batch_sent", "Batch size of the requests", Unit.COUNT
    POOL_GROWS = "pool_grows", "KV pool grows into free memory", Unit.FLAG
    LOGGED_TOTAL = "logged_gpu_memory", "GPU memory, as logged", Unit.BYTES
    LEFT_FREE = "left_free", "Free after start-up", Unit.BYTES


class MemoryNotice(AnyNotice):
    ENGINE_RUNTIME_FAILED = auto()  # an error from the part of a runtime that runs built engines


class Phase(AnyNotice):
    """Where a traceback's frame puts a failure. Frames nest, so of several the first in this order counts."""

    WAKING = auto()
    SWAP = auto()
    BUILDING = auto()
    CONVERTING = auto()
    ADAPTERS = auto()
    SAMPLER = auto()
    GRAPHS = auto()
    PROFILING = auto()
    POOL = auto()
    CONTEXT = auto()
    WEIGHTS = auto()
    DEVICE = auto()
    SERVING = auto()


class Work(AnyNotice):
    """What a traceback's frame shows to have wanted the memory."""

    MEDIA = auto()
    LOGPROBS = auto()
    REPACKING = auto()


class Reached(AnyNotice):
    """A line of progress."""

    SERVING = auto()


class MemoryTrait(AnyTrait):
    SHARE_OF_WHOLE_GPU = auto()
    """Some of its memory is outside the fraction, and must fit in what that leaves."""
    GROWS_INTO_FREE_MEMORY = auto()
