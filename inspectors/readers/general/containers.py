"""Any runtime: a container's launch, and the GPUs that it can see."""

from collections.abc import Iterator
from itertools import takewhile

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.containers import ContainerKey
from inspectors.formats.containers.spec import count_devices, whole_number
from inspectors.readers.containers.launches import read_launches
from inspectors.runtimes.topic import Topic


def _visible_gpus(facts: Facts, settings: Settings) -> Iterator[Fact]:
    """CUDA_VISIBLE_DEVICES chooses among the GPUs that the container is given, and ends at one that is not there."""
    listed = settings.get("CUDA_VISIBLE_DEVICES", Origin.ENVIRONMENT)
    if listed and (count := count_devices(listed.text)) is not None:
        given = facts.count(ContainerKey.VISIBLE_GPUS)
        if given is not None and count:
            numbers = (whole_number(each.strip("\"' ")) or 0 for each in listed.text.split(","))
            count = min(count, len(list(takewhile(lambda number: number < given, numbers))))
        if given is None or count < given:
            yield Fact(ContainerKey.VISIBLE_GPUS, count, Standing.CONFIGURED, listed.evidence, listed.spelling)


TOPIC = Topic(read_text=read_launches, derive=(_visible_gpus,))
