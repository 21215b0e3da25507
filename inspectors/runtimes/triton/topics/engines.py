"""Triton: the images that build and load an engine."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Settings
from inspectors.facts.topics.engines import EngineKey
from inspectors.facts.versions import release
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic
from inspectors.runtimes.triton.containers import CONTAINERS


def _matching_image(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """No image ships a development build."""
    built = facts.get(Key.ENGINE_VERSION)
    if built and "dev" not in str(built) and "rc" not in str(built):
        tags = [tag for tag, (_, version) in CONTAINERS.items() if release(version) == release(str(built))]
        if tags:
            yield Fact(EngineKey.MATCHING_IMAGE, tags[-1], Standing.DERIVED, built.evidence)


def _image(name: str, key: EngineKey) -> Signature:
    return Signature(name, rf"{name}(?P<{key.value}>\d\d\.\d\d)-py3(?!-sdk)", standing=Standing.ASSUMED, proves=False)


TOPIC = Topic(
    signatures=(_image("nvidia/tensorrt:", EngineKey.BUILDER_IMAGE), _image("/tritonserver:", EngineKey.PLAN_IMAGE)),
    derive=_matching_image,
)
