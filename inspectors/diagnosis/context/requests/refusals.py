"""Alarms for the rows of a runtime's tables that fail one request, and leave the server running."""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.context.requests.asking import weight
from inspectors.diagnosis.rule import ERROR, Problem, Subject
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.requests import RequestSign


def refusals(subject: Subject, sign: RequestSign) -> Iterator[Problem]:
    for problem in problems(subject, sign):
        seen = [each for each in problem.evidence if isinstance(each, Symptom)]
        yield problem._replace(severity=weight(subject, seen)) if problem.severity is ERROR else problem
