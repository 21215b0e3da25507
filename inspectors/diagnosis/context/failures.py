"""Tells the lines that stopped a server from those that it only warned with."""

import re

from inspectors.diagnosis.folding import names_a_cause
from inspectors.diagnosis.rule import Message, Subject
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS
from inspectors.facts.symptom import Symptom
from inspectors.facts.vocabulary import AnySign


def failures(subject: Subject) -> list[Symptom]:
    """The errors that the server did not survive: logged ones in the log's order, and then predicted ones."""
    return [symptom for symptom in subject.deployment.symptoms if symptom.sign.fails and not symptom.survived]


def logged_failures(subject: Subject) -> list[Symptom]:
    return [each for each in failures(subject) if each.logged]


def not_survived(subject: Subject, *signs: AnySign) -> list[Symptom]:
    """The lines that say these messages, except those after which the server went on to start."""
    return [each for each in subject.symptoms(*signs) if not each.survived]


def failures_matching(subject: Subject, pattern: str) -> list[Symptom]:
    """The logged failures that match a regular expression, whichever rule's message they are."""
    return [each for each in logged_failures(subject) if re.search(pattern, each.evidence.text)]


def logs_other_cause(subject: Subject, *own: Message) -> bool:
    """Whether a logged failure names a cause that is none of these messages."""
    return any(names_a_cause(each) and each.message not in own for each in subject.deployment.symptoms)


def stopped_by(subject: Subject, *messages: Message) -> list[Symptom]:
    """The lines that say these messages, if one is a failure.

    Warnings alone count only when the server did not start and nothing else explains that.
    """
    found = not_survived(subject, *messages)
    if any(symptom.sign.fails for symptom in found):
        return found
    return [] if subject.started or logs_other_cause(subject, *messages) else found


def last_resort(subject: Subject, *messages: Message) -> list[Symptom]:
    """The failures that say these messages, unless the log names a cause. An illegal memory access names none."""
    return [] if logs_other_cause(subject, CUDA_ILLEGAL_ACCESS) else stopped_by(subject, *messages)


def logged_or_predicted(subject: Subject, message: Message, *, predicted: object) -> bool:
    """Whether one of a rule's several messages holds. The log decides if it has any of them, else the prediction."""
    return bool(subject.symptoms(message) if subject.confirmed else predicted)
