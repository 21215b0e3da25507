"""Triton: what its settings mean, how a fix spells them, and what follows from them."""

import re
from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.engines import EngineKey
from inspectors.facts.topics.host import HostKey
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.versions import release
from inspectors.runtimes.topic import Topic
from inspectors.runtimes.triton.containers import CONTAINERS

_IMAGE_CUDA = {
    "23.01": "12.0",
    "23.03": "12.1",
    "23.08": "12.2",
    "23.11": "12.3",
    "24.03": "12.4",
    "24.06": "12.5",
    "24.08": "12.6",
    "25.01": "12.8",
    "25.04": "12.9",
    "25.08": "13.0",
    "25.12": None,
}
"""The CUDA version of Triton's image, by the first release that has it."""


def _matching_image(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """No image ships a development build."""
    built = facts.get(Key.ENGINE_VERSION)
    if built and "dev" not in str(built) and "rc" not in str(built):
        tags = [tag for tag, (_, version) in CONTAINERS.items() if release(version) == release(str(built))]
        if tags:
            yield Fact(EngineKey.MATCHING_IMAGE, tags[-1], Standing.DERIVED, built.evidence)


def _image_cuda(facts: Facts, settings: Settings) -> Iterator[Fact]:
    image = facts.get(ContainerKey.IMAGE)
    # The TensorRT-LLM and vLLM images of a month may be built on an earlier one.
    if image and (tag := re.search(r"tritonserver:(\d\d\.\d\d)-py3$", str(image))):
        cuda = next((cuda for since, cuda in reversed(_IMAGE_CUDA.items()) if since <= tag[1]), None)
        if cuda:
            yield Fact(HostKey.IMAGE_CUDA, cuda, Standing.DERIVED, image.evidence)


TOPIC = Topic(
    settings={Origin.LAUNCH: {MemoryKey.GPU_TENSOR_POOL: "cuda_memory_pool_byte_size"}},
    spellings={MemoryKey.GPU_TENSOR_POOL: "--cuda-memory-pool-byte-size"},
    derive=(_matching_image, _image_cuda),
)
