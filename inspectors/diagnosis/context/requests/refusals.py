"""Alarms for the rows of a runtime's tables that fail one request, and leave the server running."""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.context.requests.asking import weight
from inspectors.diagnosis.rule import ERROR, Alarm, Subject
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.requests import RequestSign


def refusals(subject: Subject, sign: RequestSign) -> Iterator[Alarm]:
    for alarm in alarms(subject, sign):
        seen = [each for each in alarm.evidence if isinstance(each, Symptom)]
        yield alarm._replace(severity=weight(subject, seen)) if alarm.severity is ERROR else alarm
