"""Runs the rules, folds follow-on errors under their causes, and orders the findings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from inspectors.diagnosis.catalogue import catalogue
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.folding import errors_before
from inspectors.diagnosis.rule import Problem, Rule, Scope, Subject
from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.finding import Certainty, Finding, Severity
from inspectors.facts.safe_text import safe
from inspectors.facts.symptom import Sign, Symptom
from inspectors.runtimes.topic import topics_for

if TYPE_CHECKING:
    from inspectors.facts.live.health import Host
    from inspectors.facts.live.readings import Server
    from inspectors.facts.live.window import Window
    from inspectors.facts.report import Source
    from inspectors.facts.results.planning import Planning

MOST_LOG_QUOTES = 2
MOST_QUOTES = 8

_AFTER_THE_START = ("clients", "requests", "sampling")


class Raised:
    def __init__(self, rule: Rule, problem: Problem) -> None:
        self.rule, self.problem, self.folded = rule, problem, list(problem.folds)

    @property
    def logged(self) -> list[Symptom]:
        return [item for item in self.problem.evidence if isinstance(item, Symptom) and item.logged]

    @property
    def edits(self) -> list[Edit]:
        """Empty unless the rule could make every one of them."""
        edit = self.problem.patch
        edits = [edit] if isinstance(edit, Edit) else list(edit or ())
        return list(filter(None, edits)) if all(edits) else []


class Diagnosis:
    def __init__(self, topics: tuple[str, ...] = ()) -> None:
        self._topics = topics
        self.judged: dict[Deployment, list[Raised]] = {}
        self.mendable: dict[Finding, tuple[Deployment, Raised]] = {}
        """The findings whose rules propose edits. None has a patch before its edits have been tried."""
        self.rules_run: set[str] = set()
        self.faults: dict[str, str] = {}
        """Rules that raised, with the message. Each costs its own findings alone."""

    @property
    def fault_sources(self) -> list[Source]:
        from inspectors.facts.report import Source, Status

        return [Source(f"rule {rule}", "rule", Status.FAILED, message) for rule, message in self.faults.items()]

    def findings(self, deployments: Iterable[Deployment]) -> list[Finding]:
        found: list[Finding] = []
        self.judged = judged = {deployment: self.judge(deployment) for deployment in deployments}
        for deployment, own in judged.items():
            inner = [item for other in judged if other.runtime != deployment.runtime for item in judged[other]]
            reported = [raised for raised in own if not _reported_inside(raised, inner)]
            now = [self._finding(raised, deployment.id) for raised in reported]
            for finding, raised in zip(now, reported, strict=True):
                if raised.edits:
                    self.mendable.setdefault(finding, (deployment, raised))
            found += now + list(self._history(deployment, {finding.rule for finding in now}))
        # A config that two servers share has its fault once.
        unique: dict[object, Finding] = {}
        for finding in found:
            unique.setdefault((finding.rule, finding.title, finding.evidence), finding)
        return by_importance(unique.values())

    def server_findings(self, window: Window[Server], deployment: Deployment | None) -> list[Finding]:
        subject = Subject(deployment, server=window) if deployment else Subject(server=window)
        raised = self._run(Scope.SERVER, subject)
        return [self._live(each, window.latest.address, deployment.id if deployment else None) for each in raised]

    def host_findings(self, host: Host) -> list[Finding]:
        return [self._live(raised, host.target, None) for raised in self._run(Scope.MACHINE, Subject(host=host))]

    def _live(self, raised: Raised, target: str, deployment: str | None) -> Finding:
        about = raised.problem.about
        finding = replace(self._finding(raised, deployment), target=target, about=about and safe(about))
        if raised.problem.ongoing:
            return finding
        return replace(finding, severity=Severity.INFO, current=False, title=f"It has passed: {finding.title}")

    def plan_findings(self, planning: Planning) -> list[Finding]:
        return [self._finding(raised, None) for raised in self._run(Scope.PLAN, Subject(planning=planning))]

    def _history(self, deployment: Deployment, current_rules: set[str]) -> Iterator[Finding]:
        seen = set()
        for earlier in reversed(deployment.earlier):
            for raised in self.judge(earlier):
                repeats = raised.rule.id in current_rules and raised.rule.scope is not Scope.LEFTOVERS
                if raised.logged and not repeats and raised.problem.title not in seen:
                    seen.add(raised.problem.title)
                    finding = self._finding(raised, deployment.id)
                    yield replace(
                        finding, severity=Severity.INFO, current=False, title=f"An earlier start: {finding.title}"
                    )

    def _run(self, scope: Scope, subject: Subject) -> Iterator[Raised]:
        for rule in catalogue(*self._topics).values():
            if scope in rule.scope:
                self.rules_run.add(rule.id)
                try:
                    yield from [Raised(rule, problem) for problem in rule.check(subject)]
                except Exception as error:
                    self._fault(rule.id, error)

    def _foretell(self, deployment: Deployment) -> Iterator[Symptom]:
        for predict in filter(None, (topic.predict for topic in topics_for(deployment.runtime, deployment.host))):
            try:
                yield from list(predict(deployment))
            except Exception as error:
                self._fault(predict.__module__.removeprefix("inspectors.runtimes."), error)

    def _fault(self, name: str, error: Exception) -> None:
        self.faults[name] = f"Servescope failed while running it ({type(error).__name__}: {error})"

    def judge(self, deployment: Deployment) -> list[Raised]:
        if not self._topics:
            deployment = replace(deployment, symptoms=[*deployment.symptoms, *self._foretell(deployment)])
        raised = [
            item for engine in deployment.engines for item in self._run(Scope.ENGINE, Subject(deployment, engine))
        ]
        raised = _best_engine_only(raised) + list(self._run(Scope.DEPLOYMENT, Subject(deployment)))
        raised = _without_consequences(_without_superseded(raised))
        leftovers = replace(deployment, symptoms=_fold(deployment.symptoms, raised))
        raised += self._run(Scope.LEFTOVERS, Subject(leftovers))

        position = {symptom: index for index, symptom in enumerate(deployment.symptoms)}

        def order(item: Raised) -> tuple[int, bool, int]:
            """What the log shows, in the log's order; then what is predicted of the start, and then of requests."""
            first = min((position[symptom] for symptom in item.logged), default=len(position))
            later = item.rule.topic in _AFTER_THE_START and not deployment.outputs
            return first, later, list(Certainty).index(item.problem.certainty)

        return sorted(raised, key=order)

    def _finding(self, raised: Raised, deployment: str | None) -> Finding:
        problem, unquoted = raised.problem, raised.logged[MOST_LOG_QUOTES:]
        quotes: dict[Evidence, None] = {}
        for item in problem.evidence:
            if isinstance(item, Evidence):
                quotes[item] = None
            elif item and item not in unquoted and not (isinstance(item, Fact) and item.standing is Standing.DEFAULT):
                quotes[item.evidence] = None
        lines = sum(symptom.count for symptom in {*raised.logged, *raised.folded} if symptom.logged)
        return Finding(
            rule=raised.rule.id,
            severity=problem.severity,
            certainty=problem.certainty,
            title=safe(problem.title),
            explanation=safe(problem.explanation),
            fix=safe(problem.fix),
            evidence=_distinct(quotes),
            deployment=deployment,
            folded=lines - len(raised.logged) + len(unquoted),
        )


def _distinct(quotes: Iterable[Evidence]) -> tuple[Evidence, ...]:
    """Of two quotes of one line, where one holds the other, the first is kept."""
    kept: list[Evidence] = []
    for quote in quotes:
        same_line = (each.text for each in kept if quote.line and each.place == quote.place)
        if len(kept) < MOST_QUOTES and not any(text in quote.text or quote.text in text for text in same_line):
            kept.append(quote)
    return tuple(kept)


def by_importance(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (not finding.current, list(Severity).index(finding.severity)))


def _reported_inside(item: Raised, inner: list[Raised]) -> bool:
    """A model server can load another runtime, and then says in the same log that this one has failed."""
    causes = [each.logged[0].evidence for each in inner if each.problem.severity is Severity.ERROR and each.logged]
    return item.rule.scope is Scope.LEFTOVERS and any(
        cause.source == here.source and (cause.line or 0) < (here.line or 0)
        for here in [item.logged[0].evidence]
        for cause in causes
    )


def _best_engine_only(raised: list[Raised]) -> list[Raised]:
    """A log line does not say which engine it is about. It goes to the one whose own facts bear it out."""

    def support(item: Raised) -> tuple[bool, int]:
        return item.problem.patch is not None, sum(evidence is not None for evidence in item.problem.evidence)

    best: dict[object, Raised] = {}
    for index, item in enumerate(raised):
        key = (item.rule.id, item.logged[0]) if item.logged else index
        if key not in best or support(item) > support(best[key]):
            best[key] = item
    return list(best.values())


def _without_superseded(raised: list[Raised]) -> list[Raised]:
    kept = list(raised)
    for item in raised:
        if cause := next((each for each in kept if item.rule.id in each.rule.supersedes), None):
            cause.folded += [*item.logged, *item.folded]
            kept.remove(item)
    return kept


def _without_consequences(raised: list[Raised]) -> list[Raised]:
    """Drops a problem whose log lines all follow from another's cause."""
    kept = list(raised)
    for item in reversed(raised):
        own = set(item.logged)
        if own and (
            cause := next((c for c in kept if c is not item and own <= set(c.folded) and c.rule != item.rule), None)
        ):
            cause.folded += item.folded
            kept.remove(item)
    return kept


def _fold(symptoms: list[Symptom], raised: list[Raised]) -> list[Symptom]:
    """Puts vague errors under the known cause that comes before them, and returns what is left."""
    explained = {
        item for each in raised for item in (*each.problem.evidence, *each.folded) if isinstance(item, Symptom)
    }
    causes = [item for item in raised if item.problem.severity is Severity.ERROR and item.logged]
    for known in causes:
        # Pydantic heads its errors with a line that names only the class.
        headings = (each for each in errors_before(known.logged[0], symptoms) if each not in explained)
        known.folded += [each for each in headings if "validation error for " in each.evidence.text]
        explained.update(known.folded)
    left = []
    for symptom in symptoms:
        if symptom in explained or not symptom.sign.fails:
            continue
        cause = next((cause for cause in causes if _follows(symptom, cause.logged + cause.folded)), None)
        if cause:
            cause.folded.append(symptom)
        else:
            left.append(symptom)
    # A log that shows only that the start failed bears out the files' own account of why.
    foreseen = (item for item in raised if item.problem.severity is Severity.ERROR and not item.logged)
    foreseen = (item for item in foreseen if item.rule.topic not in _AFTER_THE_START)
    cause = min(foreseen, key=lambda item: list(Certainty).index(item.problem.certainty), default=None)
    if cause and cause.problem.certainty is not Certainty.POSSIBLE and all(map(_says_nothing, left)):
        cause.folded += left
        return []
    return left


def _says_nothing(symptom: Symptom) -> bool:
    bare_assertion = symptom.sign is Sign.ERROR and symptom.evidence.text.endswith("AssertionError")
    return symptom.logged and (symptom.sign is Sign.FOLLOW_ON or bare_assertion)


def _follows(symptom: Symptom, cause: list[Symptom]) -> bool:
    if symptom.sign is not Sign.ERROR:
        return symptom.sign is Sign.FOLLOW_ON
    model, here = symptom.details.get("model"), symptom.evidence
    models = {item.details["model"] for item in cause if item.details.get("model")}
    if model and models:
        return model in models
    # A live server's reason is a line of its log too, after a status such as "Internal: ".
    reasons = [item.details["reason"].split(": ", 1)[-1] for item in cause if "reason" in item.details]
    if any(reason and reason in here.text for reason in reasons):
        return True
    return any(item.evidence.source == here.source and (item.evidence.line or 0) <= (here.line or 0) for item in cause)
