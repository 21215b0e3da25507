"""Triton: its pool for tensors, and a model's further instances, each of which takes memory of its own."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.memory import MemoryKey
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    settings={Origin.LAUNCH: {MemoryKey.GPU_TENSOR_POOL: "cuda_memory_pool_byte_size"}},
    spellings={
        MemoryKey.GPU_TENSOR_POOL: "--cuda-memory-pool-byte-size",
    },
)
