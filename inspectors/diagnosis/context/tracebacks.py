"""Finds the unknown errors that belong to a known one."""

from collections.abc import Sequence

from inspectors.diagnosis.folding import errors_before
from inspectors.diagnosis.rule import Subject
from inspectors.facts.symptom import Sign, Symptom


def earlier_errors(subject: Subject, lines: Sequence[Symptom]) -> list[Symptom]:
    """The unknown errors that lead up to the first of these lines, as a compiler's or a wrapped library's do."""
    return errors_before(lines[0], subject.deployment.symptoms) if lines else []


def bare_assertions(subject: Subject) -> list[Symptom]:
    """Where the confirming line is an `assert` in a traceback, the error after it says only AssertionError."""
    if not subject.confirmed:
        return []
    return [each for each in subject.symptoms(Sign.ERROR) if "AssertionError" in each.evidence.text]
