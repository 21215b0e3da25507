"""Alarms for the restrictions that the runtimes list in their own tables."""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import Alarm, Subject
from inspectors.facts.topics.features import Breach, Quoted
from inspectors.facts.vocabulary import AnySign


def alarms(subject: Subject, sign: AnySign) -> Iterator[Alarm]:
    for breach in subject.symptoms(sign):
        if isinstance(breach, Breach):
            quotes = (item.evidence if isinstance(item, Quoted) else item for item in breach.items)
            setting, value = breach.cure or (None, None)
            yield Alarm(
                breach.severity,
                breach.certainty,
                breach.title,
                breach.explanation,
                breach.fix,
                [*breach.lines, *quotes],
                edits.remove(setting) if value is None else edits.change(setting, value),
                breach.folds,
            )
