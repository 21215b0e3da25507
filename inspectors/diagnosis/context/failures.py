"""Tells the lines that stopped a server from those that it only warned with."""

from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.vocabulary import AnySign


def failures(subject: Subject) -> list[Symptom]:
    """In the log's order, and then what is only foretold."""
    return [symptom for symptom in subject.deployment.symptoms if symptom.sign.fails and not symptom.survived]


def other_cause(subject: Subject, *own: AnySign) -> bool:
    """Whether a logged failure names a cause that is none of these."""
    return any(each.logged and each.sign not in (*own, Sign.ERROR, Sign.FOLLOW_ON) for each in failures(subject))


def stopped_by(subject: Subject, *signs: AnySign) -> list[Symptom]:
    """The lines with these signs, if one is a failure. Warnings alone count when nothing else explains a bad start."""
    found = [symptom for symptom in subject.symptoms(*signs) if not symptom.survived]
    if any(symptom.sign.fails for symptom in found):
        return found
    return [] if subject.started or other_cause(subject, *signs) else found


def marked(subject: Subject, *names: str) -> list[Symptom]:
    """The vague errors that carry one of these details."""
    return [each for each in failures(subject) if each.sign is Sign.ERROR and any(map(each.details.get, names))]


def last_resort(subject: Subject, *names: str) -> list[Symptom]:
    return [] if other_cause(subject, CUDA_ILLEGAL_ACCESS) else marked(subject, *names)
