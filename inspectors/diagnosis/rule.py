"""What a rule is, what it may look at, and what it reports."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from enum import Flag, auto
from typing import TYPE_CHECKING, NamedTuple

from inspectors.diagnosis import edits
from inspectors.diagnosis.edits import Edit
from inspectors.facts.deployment import Deployment, Engine, Outcome, Record
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Setting, Settings
from inspectors.facts.symptom import Symptom
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyKey, AnySign, AnyTrait
from inspectors.runtimes import get_runtime
from inspectors.runtimes.topic import topics_for

if TYPE_CHECKING:
    from inspectors.calculators.job import Job
    from inspectors.facts.live.health import Host
    from inspectors.facts.live.readings import Machine, Server
    from inspectors.facts.live.window import Window
    from inspectors.facts.results.planning import Planning

    Example = str | dict[str, str] | Machine | Server | tuple[str, ...] | Callable[[], Sequence[object]]
    """A text as it could be pasted, files by name, a live reading, or the words of a `servescope` command.

    A function gives several that go together, and windows of readings among them.
    """

ERROR, WARNING, INFO = Severity.ERROR, Severity.WARNING, Severity.INFO
CERTAIN, LIKELY, POSSIBLE = Certainty.CERTAIN, Certainty.LIKELY, Certainty.POSSIBLE


class Scope(Flag):
    """What a rule is called once for."""

    ENGINE = auto()
    DEPLOYMENT = auto()
    LEFTOVERS = auto()  # a deployment, with only the symptoms that no other rule explained
    MACHINE = auto()
    SERVER = auto()  # a live server, through a window of readings
    PLAN = auto()


class Alarm(NamedTuple):
    severity: Severity
    certainty: Certainty
    title: str
    """The cause in one sentence, with this deployment's numbers."""
    explanation: str
    fix: str
    evidence: Sequence[Fact | Setting | Symptom | Evidence | None]
    """A symptom listed here counts as explained."""
    edit: Edit | Sequence[Edit | None] | None = None
    """Several make one patch, and only if each of them applies."""
    folds: Sequence[Symptom] = ()
    """Symptoms that follow from this cause. They are not quoted, and another rule's alarm on them alone is dropped."""
    about: str | None = None
    """For a live finding: the model or the GPU."""
    ongoing: bool = True
    """False when it ended inside the window. It is then told as history."""


class Subject(NamedTuple):
    deployment: Deployment = Deployment("", None, None, None, Facts())
    engine: Engine | None = None
    host: Host | None = None
    server: Window[Server] | None = None
    planning: Planning | None = None

    @property
    def machine(self) -> Machine | None:
        return self.host.window.latest if self.host else None

    @property
    def facts(self) -> Facts:
        return self.engine.facts if self.engine else self.deployment.facts

    @property
    def runtime(self) -> str:
        """Such as `TensorRT-LLM 0.7.0`."""
        title = get_runtime(self.deployment.runtime).title if self.deployment.runtime else "the runtime"
        return f"{title} {self.facts.version}" if self.facts.version else title

    @property
    def started(self) -> bool:
        """Whether its last run is known to have come up."""
        return self.deployment.outcome is Outcome.STARTED

    def with_only_engine(self) -> Subject:
        """For a rule on a deployment, which runs also where no runtime is known, and so no engine."""
        engines = self.deployment.engines
        return self._replace(engine=engines[0]) if len(engines) == 1 else self

    def job(self, *changes: Fact) -> Job:
        """For asking the calculators, with some facts changed."""
        from inspectors.calculators.job import Job  # `servescope gpu` needs no calculator

        return Job(Facts(self.facts, changes), get_runtime(self.deployment.runtime).sizing)

    @property
    def settings(self) -> Settings:
        return self.engine.settings if self.engine else self.deployment.settings

    def records(self, kind: type[Record]) -> list[Record]:
        return self.deployment.records_of(kind)

    def symptoms(self, *signs: AnySign) -> list[Symptom]:
        return [symptom for symptom in self.deployment.symptoms if symptom.sign in signs]

    def _span(self, trait: AnyTrait) -> Span | None:
        from inspectors.runtimes.runtime import Trait

        if isinstance(trait, Trait):
            return get_runtime(self.deployment.runtime).traits.get(trait)
        topics = reversed(topics_for(self.deployment.runtime, self.deployment.host))
        return next((topic.traits[trait] for topic in topics if trait in topic.traits), None)

    def has(self, trait: AnyTrait) -> bool | None:
        """None when it depends on a version that the inputs do not give."""
        return span.covers(self.facts.releases) if (span := self._span(trait)) else False

    def ends_in(self, trait: AnyTrait) -> str | None:
        """The first release without the trait."""
        return span.before if (span := self._span(trait)) else None

    def _spelling(self, key: AnyKey) -> str | None:
        runtime, host = self.deployment.runtime, self.deployment.host
        if isinstance(key, Key) and (
            name := get_runtime(host).spellings.get(key) or get_runtime(runtime).spellings.get(key)
        ):
            return name
        topics = topics_for(runtime, host) if self.deployment.kinds else ()
        return next((topic.spellings[key] for topic in reversed(topics) if key in topic.spellings), None)

    def can_spell(self, key: AnyKey) -> bool:
        return self._spelling(key) is not None

    def spell(self, key: AnyKey) -> str:
        """The setting under the name that this user would write."""
        if (fact := self.facts.get(key, Standing.CONFIGURED)) and fact.name and fact.value is not None:
            return fact.name
        if (name := self._spelling(key)) and name.startswith("--"):
            from inspectors.runtimes.releases import releases_of

            return releases_of(self.deployment.runtime).current_name(name, self.facts.version)
        return name or f"the {key.label.lower()} setting"

    def add(self, flag: str, value: object = True) -> Edit | None:
        """Adds a flag to the launch. True is a flag with no value."""
        if written := self.settings.of(Origin.LAUNCH):
            return edits.add(written, flag, value)
        return edits.add_first(self.facts.get(Key.MODEL_PATH, Standing.CONFIGURED), flag, value)

    def set(self, key: AnyKey, value: object) -> Edit | None:
        """Changes the setting where the user wrote it. If they did not, adds it to the launch or the config.pbtxt."""
        if fact := self.facts.get(key, Standing.CONFIGURED):
            return edits.change(fact, value)
        name = self._spelling(key) or ""
        if name.startswith("--"):
            return self.add(name, value)
        owner = self.engine.name if self.engine else None
        own = [each for each in self.settings.of(Origin.PARAMETER) if each.model == owner]
        return edits.add_parameter(own, name, value) if name.isidentifier() and name.islower() else None


Check = Callable[[Subject], Iterable[Alarm]]


class Rule(NamedTuple):
    id: str
    topic: str
    summary: str
    description: str
    sources: tuple[str, ...]
    scope: Scope
    fires: tuple[Example, ...]
    silent: tuple[Example, ...]
    check: Check


def rule(
    scope: Scope, *, fires: Sequence[Example], silent: Sequence[Example], sources: Sequence[str] = ()
) -> Callable[[Check], Rule]:
    """Makes the file a rule. Its name is the id, its folder the topic, and its docstring the documentation."""

    def make(check: Check) -> Rule:
        *_, topic, name = check.__module__.split(".")
        summary, _, description = (sys.modules[check.__module__].__doc__ or "").strip().partition("\n\n")
        paragraphs = "\n\n".join(" ".join(paragraph.split()) for paragraph in description.split("\n\n"))
        rule_id, topic = name.replace("_", "-"), topic.replace("_", "-")
        return Rule(rule_id, topic, summary, paragraphs, tuple(sources), scope, tuple(fires), tuple(silent), check)

    return make
