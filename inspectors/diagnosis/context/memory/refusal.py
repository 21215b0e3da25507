"""The figures of a runtime that refuses to start because its share of the GPU is not free."""

from contextlib import suppress
from typing import NamedTuple

from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.memory import SHARE_NOT_FREE
from inspectors.facts.units import GIB


class Refusal(NamedTuple):
    free: float
    total: float
    share: float

    @property
    def held_by_others(self) -> bool:
        """More is in use than the process's own CUDA context and communication buffers explain."""
        return self.total - self.free > max(1.5 * GIB, 0.03 * self.total)


def refusal(subject: Subject) -> Refusal | None:
    """Of the fullest GPU."""
    found = []
    for details in (symptom.details for symptom in subject.symptoms(SHARE_NOT_FREE)):
        with suppress(KeyError, ValueError):
            found.append(Refusal(float(details["free"]) * GIB, float(details["total"]) * GIB, float(details["share"])))
    return min((each for each in found if each.total), default=None)
