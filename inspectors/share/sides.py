"""The things that can be compared: a deployment, one of its start-ups, or a server at a moment in its history."""

import math
import os
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from inspectors.facts.deployment import Deployment, Engine, Run
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Standing
from inspectors.facts.finding import Finding
from inspectors.facts.live.health import Health
from inspectors.facts.report import Report, Status
from inspectors.facts.safe_text import safe
from inspectors.facts.settings import Settings
from inspectors.formats.moments import parse_moment
from inspectors.live.history import History, default_path
from inspectors.live.servers.address import Address
from inspectors.reports.building import build_report
from inspectors.reports.checking import gather, is_server
from inspectors.reports.monitor import recorded
from inspectors.runtimes.reading import Kind, Reading
from inspectors.sources.inputs import Inputs


class Side(NamedTuple):
    label: str
    deployment: Deployment
    findings: list[Finding]
    health: Health | None = None


def deployments_of(name: str, report: Report) -> list[Side]:
    return [
        Side(
            f"{name}@{each.id}" if len(report.deployments) > 1 else name,
            each,
            [finding for finding in report.findings if finding.current and finding.deployment in (each.id, None)],
            next((health for health in report.healths if health.deployment is each), None),
        )
        for each in report.deployments
    ]


def startups_of(name: str, report: Report) -> list[Side]:
    """Numbered from 1, in the order of the log. A finding goes to the start-up in whose lines it lies."""

    def sides(deployment: Deployment, engine: Engine) -> Iterator[Side]:
        lines = [0, *(start.evidence.line or 0 for start in engine.starts[1:]), math.inf]
        for number, start in enumerate(engine.starts):
            is_last, own = start is engine.starts[-1], []
            for finding in (each for each in report.findings if each.deployment == deployment.id):
                quoted = [q.line for q in finding.evidence if q.line and q.source == start.evidence.source]
                belongs_here = lines[number] <= quoted[0] < lines[number + 1] if quoted else is_last
                if belongs_here:
                    own.append(replace(finding, title=finding.title.removeprefix("An earlier start: ")))
            then = Engine(engine.name, start.facts, engine.model, kv=start.kv)
            yield Side("", replace(deployment, engines=[then], settings=Settings(), kinds=frozenset({"log"})), own)

    found: list[Side] = []
    for deployment in report.deployments:
        own = [side for engine in deployment.engines if engine.starts[1:] for side in sides(deployment, engine)]
        found += own or _launches(deployment)
    return [side._replace(label=f"{name}@{number}") for number, side in enumerate(found, 1)]


def _model_of(run: Run) -> str | None:
    return next((each.text for each in run.settings if each.name in ("model", "model_tag", "model_path")), None)


def _launches(deployment: Deployment) -> list[Side]:
    """Each part of the log is read by itself, since today's settings say nothing about an earlier launch."""
    if len(deployment.runs) < 2:
        return []
    runtimes, found = frozenset(filter(None, (deployment.runtime, deployment.host))), []
    facts = (fact for engine in deployment.engines[:1] for fact in engine.facts)
    shape = [fact for fact in facts if fact.standing in (Standing.DECLARED, Standing.ASSUMED)]
    if len({_model_of(run) for run in deployment.runs}) > 1:
        shape = []
    for run in deployment.runs:
        quotes = (each.evidence for part in (run.facts, run.startups, run.symptoms) for each in part)
        if quote := next(quotes, None):
            reading = Reading(quote.source, Kind.LOG, runtimes, runs=[run])
            reading.facts += shape
            alone = build_report(Inputs(readings=[reading]))
            found += [(quote.source, side) for side in deployments_of("", alone)[:1]]
    launches = Counter(source for source, _ in found)  # the logs of two nodes are not two launches
    return [side for source, side in found if launches[source] > 1]


def _report_of(source: str, timeout: float) -> Report:
    report = build_report(*gather([source], {}, False, timeout))
    if not report.deployments:
        why = next((each.message for each in report.sources if each.status is Status.FAILED), None)
        raise InputError(f"{safe(source)}: {why or 'it holds no deployment that Servescope knows'}")
    return report


def _from_history(source: str, moment: str, file: str | None) -> Report:
    path, then = Path(file).expanduser() if file else default_path(), parse_moment(moment, time.time())
    if not path.is_file():
        raise InputError(f"there is no history at {path}; the dashboard keeps it while it runs")
    history = History(path)
    try:
        report = build_report(Inputs(), *recorded(history, [Address.parse(source)], then))
    finally:
        history.close()
    if not report.deployments:
        raise InputError(f"{safe(source)} at {moment}: {history.problem or report.sources[0].message}")
    return report


def sides_named(text: str, timeout: float, history: str | None) -> list[Side]:
    """`SOURCE`, or `SOURCE@` and then a start-up's number, a deployment's id, or for a server a time."""
    source, at, choice = text.rpartition("@")
    if not at or os.path.lexists(text) or text.startswith("hf://"):
        return deployments_of(safe(text), _report_of(text, timeout))
    if is_server(source):
        return deployments_of(safe(text), _from_history(source, choice, history))
    report, name = _report_of(source, timeout), safe(source)
    choices = {side.deployment.id: side for side in deployments_of(name, report)}
    choices |= {str(number): side for number, side in enumerate(startups_of(name, report), 1)}
    if choice not in choices:
        raise InputError(f"{name} has no {safe(choice)!r}; after the @ may come {', '.join(choices)}")
    return [choices[choice]]


def choose_pair(a: str, b: str | None, timeout: float, history: str | None) -> tuple[Side, Side]:
    """With no `b`: the first and the last of the start-ups, or else of the deployments, in `a`."""
    if b is None:
        report = _report_of(a, timeout)
        if len(own := startups_of(safe(a), report) or deployments_of(safe(a), report)) < 2:
            raise InputError(f"{safe(a)} holds one start-up of one deployment; name a second source")
        return own[0], own[-1]
    before, after = sides_named(a, timeout, history), sides_named(b, timeout, history)
    alike = ((one, other) for one in before for other in after if one.deployment.runtime == other.deployment.runtime)
    return next(alike, (before[0], after[0]))
