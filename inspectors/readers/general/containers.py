"""Any runtime: the container, its toolkit and Kubernetes."""

from collections.abc import Iterator
from itertools import takewhile

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.containers import ContainerKey
from inspectors.formats.containers.spec import count_devices, whole_number
from inspectors.readers.containers.launches import read_launches
from inspectors.runtimes.signature import Signature, harmless, not_in_prose
from inspectors.runtimes.topic import Topic

_RESTART_STATES = ("CrashLoopBackOff", "Back-off restarting failed container", "ImagePullBackOff", "ErrImagePull")
_SIGNATURES = (
    harmless("is already in use, trying port", "The server took the next free port for its own processes."),
    harmless("Address already in use. Retrying with a new port", "The server took another port for its own processes."),
    *(Signature(state, not_in_prose(state), Sign.FOLLOW_ON) for state in _RESTART_STATES),
)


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


TOPIC = Topic(_SIGNATURES, read_text=read_launches, derive=_visible_gpus)
