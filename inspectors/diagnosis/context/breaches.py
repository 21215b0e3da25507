"""Alarms for the restrictions that the runtimes list in their own tables."""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import Problem, Subject
from inspectors.facts.topics.features import Breach, Quoted
from inspectors.facts.vocabulary import AnySign


def problems(subject: Subject, sign: AnySign) -> Iterator[Problem]:
    for breach in subject.symptoms(sign):
        if isinstance(breach, Breach):
            quotes = (item.evidence if isinstance(item, Quoted) else item for item in breach.items)
            setting, value = breach.cure or (None, None)
            yield Problem(
                severity=breach.severity,
                certainty=breach.certainty,
                title=breach.title,
                explanation=breach.explanation,
                fix=breach.fix,
                evidence=[*breach.lines, *quotes],
                patch=edits.remove(setting) if value is None else edits.change(setting, value),
                folds=breach.folds,
            )
