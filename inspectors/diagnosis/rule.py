"""What a rule is, and all that a rule in Python imports to be one."""

import sys
from collections.abc import Callable, Iterable, Sequence
from enum import Flag, auto
from types import ModuleType
from typing import NamedTuple

from inspectors.diagnosis.messages import Message, Wording
from inspectors.diagnosis.prediction import EVERY_RELEASE, Check, Prediction
from inspectors.diagnosis.problem import (
    CERTAIN,
    ERROR,
    INFO,
    LIKELY,
    POSSIBLE,
    WARNING,
    Problem,
    Stage,
    error,
    info,
    warning,
)
from inspectors.diagnosis.subject import Subject
from inspectors.facts.live.readings import Machine, Server
from inspectors.facts.settings import Quoted
from inspectors.facts.versions import Span

__all__ = [
    "CERTAIN",
    "ERROR",
    "INFO",
    "LIKELY",
    "POSSIBLE",
    "WARNING",
    "Example",
    "Message",
    "Problem",
    "Quoted",
    "Rule",
    "Scope",
    "Stage",
    "Subject",
    "Wording",
    "error",
    "info",
    "rule",
    "warning",
]


class Scope(Flag):
    """What a rule is called once for."""

    ENGINE = auto()
    DEPLOYMENT = auto()
    LEFTOVERS = auto()  # a deployment, with only the symptoms that no other rule explained
    MACHINE = auto()
    SERVER = auto()  # a live server, through a window of readings
    PLAN = auto()


class Example(NamedTuple):
    input: str | dict[str, str] | Machine | Server | tuple[str, ...] | Callable[[], Sequence[object]]
    """A text as it could be pasted, files by name, a live reading, or the words of a `servescope` command.

    A function gives several that go together, and windows of readings among them.
    """
    expect: str | None
    """Words of the finding's title or fix. None where the rule must stay silent."""


class CaseText(NamedTuple):
    title: str
    explanation: str
    fix: str


class Rule(NamedTuple):
    id: str
    topic: str
    summary: str
    description: str
    sources: Sequence[str]
    scope: Scope
    check: Check
    examples: Sequence[Example]
    messages: Sequence[Message] = ()
    supersedes: Sequence[str] = ()
    """The rules whose findings are only consequences where this one has a finding."""
    cases: Sequence[CaseText] = ()
    """A rule in Python has none: its examples show what it says."""

    @property
    def wordings(self) -> list[str]:
        """The fixed words of its messages, for people to read."""
        return list(dict.fromkeys(wording.shown() for message in self.messages for wording in message.wordings))

    @property
    def firing_inputs(self) -> list[object]:
        return [example.input for example in self.examples if example.expect is not None]


def only_for(runtimes: Sequence[str], check: Check) -> Check:
    def checked(subject: Subject) -> Iterable[Problem]:
        return check(subject) if subject.runs(*runtimes) else ()

    return checked if runtimes else check


def _failing_at(stage: Stage, check: Check) -> Check:
    return lambda subject: [problem._replace(fails_at=stage) for problem in check(subject)]


def rule(
    scope: Scope = Scope.ENGINE,
    *,
    examples: Sequence[Example],
    runtimes: Sequence[str] = (),
    confirmed_by: Sequence[Message] = (),
    versions: Span = EVERY_RELEASE,
    fails_at: Stage | None = None,
    supersedes: Sequence[str] = (),
    sources: Sequence[str] = (),
) -> Callable[[Check], Rule]:
    """Makes the file a rule. Its name is the id, its folder the topic, and its docstring the documentation.

    A rule for each engine that has `confirmed_by`, `versions` or `fails_at` is run as a Prediction.
    """

    def make(check: Check) -> Rule:
        module = sys.modules[check.__module__]
        *_, topic, name = module.__name__.replace("_", "-").split(".")
        summary, *paragraphs = (" ".join(each.split()) for each in (module.__doc__ or "").split("\n\n"))
        messages = list(dict.fromkeys([*messages_of(module), *confirmed_by]))
        if fails_at is Stage.REQUEST:
            for message in messages:
                message.refuses_request = True
        own_scope = scope
        if confirmed_by or versions != EVERY_RELEASE or (fails_at and scope is Scope.ENGINE):
            own_scope, check = Scope.DEPLOYMENT, Prediction(check, confirmed_by, versions, fails_at or Stage.START)
        elif fails_at:
            check = _failing_at(fails_at, check)
        description, check = "\n\n".join(paragraphs), only_for(runtimes, check)
        return Rule(name, topic, summary, description, sources, own_scope, check, examples, messages, supersedes)

    return make


def messages_of(module: ModuleType) -> list[Message]:
    """A module's messages are those that it gives a name, alone or as the keys or items of a constant."""
    found = []
    for name, value in vars(module).items():
        if isinstance(value, Message):
            found.append(value)
        elif name.isupper() and isinstance(value, tuple | list | dict):
            found += [item for item in value if isinstance(item, Message)]
    return found
