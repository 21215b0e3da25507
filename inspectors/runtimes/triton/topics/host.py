"""Triton: the host's driver and GPUs."""

import re
from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Settings
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.host import HostKey
from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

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


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    image = facts.get(ContainerKey.IMAGE)
    # The TensorRT-LLM and vLLM images of a month may be built on an earlier one.
    if image and (tag := re.search(r"tritonserver:(\d\d\.\d\d)-py3$", str(image))):
        cuda = next((cuda for since, cuda in reversed(_IMAGE_CUDA.items()) if since <= tag[1]), None)
        if cuda:
            yield Fact(HostKey.IMAGE_CUDA, cuda, Standing.DERIVED, image.evidence)


TOPIC = Topic(
    signatures=(
        harmless(
            "pinned memory pool will not be available",
            "Triton found no usable GPU, which matters only to models that need one.",
            r"available: (?:CUDA driver version is insufficient|no CUDA-capable device)",
        ),
        harmless(
            "failed to enable peer access for some device pairs", "Copies between those GPUs go through the host."
        ),
    ),
    derive=_derive,
)
