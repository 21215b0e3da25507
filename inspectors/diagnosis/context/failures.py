"""Tells the lines that stopped a server from those that it only warned with."""

import re

from inspectors.diagnosis.folding import names_a_cause
from inspectors.diagnosis.rule import Message, Subject
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS
from inspectors.facts.symptom import Symptom


def failures(subject: Subject) -> list[Symptom]:
    """The errors that the server did not survive: logged ones in the log's order, and then predicted ones."""
    return [symptom for symptom in subject.deployment.symptoms if symptom.sign.fails and not symptom.survived]


def failures_matching(subject: Subject, pattern: str) -> list[Symptom]:
    """The logged failures that match a regular expression, whichever rule's message they are."""
    return [each for each in failures(subject) if each.logged and re.search(pattern, each.evidence.text)]


def other_cause(subject: Subject, *own: Message) -> bool:
    """Whether a logged failure names a cause that is none of these messages."""
    return any(names_a_cause(each) and each.message not in own for each in subject.deployment.symptoms)


def stopped_by(subject: Subject, *messages: Message) -> list[Symptom]:
    """The lines that say these messages, if one is a failure.

    Warnings alone count only when the server did not start and nothing else explains that.
    """
    found = [symptom for symptom in subject.symptoms(*messages) if not symptom.survived]
    if any(symptom.sign.fails for symptom in found):
        return found
    return [] if subject.started or other_cause(subject, *messages) else found


def last_resort(subject: Subject, *messages: Message) -> list[Symptom]:
    """The failures that say these messages, unless the log names a cause. An illegal memory access names none."""
    return [] if other_cause(subject, CUDA_ILLEGAL_ACCESS) else stopped_by(subject, *messages)
