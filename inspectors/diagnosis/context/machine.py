"""What the inputs say of the machine."""

from inspectors.diagnosis.rule import Subject
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.topics.host import ListedGpu, distinct_gpus
from inspectors.facts.versions import release

MajorMinor = tuple[int, int]


def major_minor(version: str | None) -> MajorMinor | None:
    return found[:2] if (found := release(version)) else None


def listed_gpus(subject: Subject) -> list[ListedGpu]:
    """Each GPU that pasted `nvidia-smi` output shows, once."""
    return distinct_gpus(subject.records(ListedGpu))


def environment_variable(subject: Subject, name: str) -> Setting | None:
    return subject.settings.get(name, Origin.ENVIRONMENT)
