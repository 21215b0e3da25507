"""What a rule that predicts can ask about the log lines that confirm it."""

from inspectors.diagnosis.rule import Message, Subject
from inspectors.facts.symptom import Symptom


def applies(subject: Subject, message: Message, *, predicted: object) -> bool:
    """For one of a rule's several messages. If the log has any of them, it decides. If not, the prediction does."""
    return bool(subject.symptoms(message) if subject.confirmed else predicted)


def lines_with(subject: Subject, words: str) -> list[Symptom]:
    """The other error lines that hold these words, to be folded under a fault that the log confirms."""
    if not subject.confirmed:
        return []
    others = (each for each in subject.deployment.symptoms if each.logged and each not in subject.confirmed)
    return [each for each in others if words in each.evidence.text]
