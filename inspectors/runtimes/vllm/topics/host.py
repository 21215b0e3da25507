"""vLLM: the host's GPUs and RAM."""

import re
from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.host import HostKey
from inspectors.facts.versions import Span
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_IMAGE_CUDA = {Span("0.9", "0.11.1"): "12.8", Span("0.11.1", "0.17"): "12.9"}


def _derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
    image = facts.get(ContainerKey.IMAGE)
    if image and (tag := re.search(r"vllm/vllm-openai:v([\d.]+)$", str(image))):
        for span, cuda in _IMAGE_CUDA.items():
            if span.covers(Span.of(tag[1])):
                yield Fact(HostKey.IMAGE_CUDA, cuda, Standing.DERIVED, image.evidence)


TOPIC = Topic(
    signatures=(Signature("as WSL is detected", sets={Key.WSL: True}),),
    settings={Origin.LAUNCH: {HostKey.SWAP_SPACE: "swap_space"}},
    spellings={HostKey.SWAP_SPACE: "--swap-space"},
    derive=_derive,
)
