"""Finds the other errors that belong to a known one."""

from collections.abc import Sequence

from inspectors.diagnosis.folding import errors_before, lines_from
from inspectors.diagnosis.rule import Message, Subject
from inspectors.facts.symptom import Sign, Symptom


def earlier_errors(subject: Subject, lines: Sequence[Symptom]) -> list[Symptom]:
    """The unknown errors that lead up to the first of these lines, as a compiler's or a wrapped library's do."""
    return errors_before(lines[0], subject.deployment.symptoms) if lines else []


def later_errors(subject: Subject, lines: Sequence[Symptom]) -> list[Symptom]:
    """The unknown errors that follow these lines in the same failure."""
    failure = {each for line in lines for each in lines_from(line, subject.deployment.symptoms)}
    return [each for each in subject.symptoms(Sign.ERROR, Sign.FOLLOW_ON) if each in failure]


def raised_at(subject: Subject, source_line: Message, words: str) -> list[Symptom]:
    """The first error after a traceback's source line, and that line, if the error holds these words."""
    symptoms = subject.deployment.symptoms
    for source in subject.symptoms(source_line):
        first = next((each for each in symptoms[symptoms.index(source) :] if each.sign.fails), None)
        if first and first.sign is Sign.ERROR and words in first.evidence.text and not first.survived:
            return [first, source]
    return []


def bare_assertions(subject: Subject) -> list[Symptom]:
    """Where the confirming line is an `assert` in a traceback, the error after it says only AssertionError."""
    if not subject.confirmed:
        return []
    return [each for each in subject.symptoms(Sign.ERROR) if "AssertionError" in each.evidence.text]


def other_lines_with(subject: Subject, words: str) -> list[Symptom]:
    """The other error lines that hold these words, to be folded under a fault that the log confirms."""
    if not subject.confirmed:
        return []
    others = (each for each in subject.deployment.symptoms if each.logged and each not in subject.confirmed)
    return [each for each in others if words in each.evidence.text]
