"""What the rules of this topic share."""

from inspectors.diagnosis.rule import Subject
from inspectors.facts.deployment import Outcome
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.containers import Container
from inspectors.facts.topics.launch import LaunchSign, ServerCommand

NEAR = 12
"""How many lines apart the parts of one error message may be."""


def of_the_engine(subject: Subject) -> Subject:
    """A log that ends at its arguments may not show a runtime, and then there is no engine to judge."""
    return subject._replace(engine=next(iter(subject.deployment.engines), None))


def was_accepted(subject: Subject) -> bool:
    """The log shows that the server got past its arguments, so nothing about them is foretold."""
    deployment = subject.deployment
    if any(each.logged and isinstance(each.sign, LaunchSign) for each in deployment.symptoms):
        return False
    loaded = subject.facts.get(Key.MODEL_PATH, Standing.OBSERVED) or Key.POOL_TOKENS in subject.facts
    return bool(deployment.outcome is Outcome.STARTED or deployment.settings.of(Origin.LOGGED) or loaded)


def untried_flags(subject: Subject) -> list[Setting]:
    """None where a container's arguments are malformed as a whole: its own rules say how."""
    is_malformed = any(each.misplaced or each.joined for each in subject.records(Container))
    commands = [] if is_malformed or was_accepted(subject) else subject.records(ServerCommand)
    return [flag for command in commands for flag in command.flags]


def written(subject: Subject, spelling: str) -> Setting | None:
    name = spelling.lstrip("-").replace("-", "_")
    return subject.settings.get(name, Origin.LAUNCH) if name else None


def errors_beside(subject: Subject, seen: list[Symptom]) -> list[Symptom]:
    lines = {(each.evidence.source, each.evidence.line or 0) for each in seen if each.logged}
    return [
        each
        for each in subject.symptoms(Sign.ERROR, Sign.FOLLOW_ON)
        if any(each.evidence.source == source and abs((each.evidence.line or 0) - at) <= NEAR for source, at in lines)
    ]
