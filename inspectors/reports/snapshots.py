"""Adds what a snapshot holds to a Report."""

from dataclasses import replace

from inspectors.diagnosis.consequences import by_importance
from inspectors.facts.finding import Finding
from inspectors.facts.report import Report, Status
from inspectors.facts.snapshot import TEAM_RULE, Snapshot


def twin(finding: Finding, among: list[Finding], loosely: bool = False) -> Finding | None:
    """Takes the same finding out of `among`. A later release may word it otherwise, so its place decides."""

    def place(each: Finding) -> object:
        return each.rule, each.current, None if loosely else [quote.line for quote in each.evidence[:1]]

    found = next((each for each in among if place(each) == place(finding)), None)
    if found:
        among.remove(found)
    return found


def _renamed(finding: Finding, among: list[Finding]) -> Finding | None:
    """Takes out of `among` the finding that quotes the same lines. A later release may give its rule another id."""

    def place(each: Finding) -> object:
        return each.current, {(quote.source, quote.line) for quote in each.evidence}

    alike = [each for each in among if each.evidence and (finding.silenced or each.severity is finding.severity)]
    found = next((each for each in alike if place(each) == place(finding)), None)
    if found:
        among.remove(found)
    return found


def add_snapshot(report: Report, snapshot: Snapshot, own: Report) -> None:
    """`own` is what today's rules make of it. What they no longer find is dropped, unless it rests on masked text."""
    fresh, kept = list(own.findings), []
    for artefact in snapshot.artefacts:
        if not twin(artefact, fresh):
            _renamed(artefact, fresh)
    for seen in snapshot.findings:
        stored = replace(seen.finding, patch=None)  # only a patch that was tried here is offered
        if stored.rule == TEAM_RULE:  # whoever has the team's rules sees their own words
            stored = _renamed(stored, fresh) or stored
        found = stored if seen.carried else twin(stored, fresh)
        found = found or _renamed(stored, fresh) or twin(stored, fresh, loosely=True)
        if found and stored.silenced and not found.silenced:
            kept.append(stored)  # its comment names the id of that time
        elif found:
            kept.append(replace(found, folded=seen.finding.folded))
    ids = {
        each.id: f"{each.id.rpartition('-')[0]}-{n}"
        for n, each in enumerate(own.deployments, len(report.deployments) + 1)
    }
    for deployment in own.deployments:
        deployment.id = ids[deployment.id]
    findings = [replace(each, deployment=ids.get(each.deployment or "")) for each in kept + fresh]
    report.findings = by_importance(report.findings + findings)
    # A comment that names an id of that time was no fault of the file.
    stored_sources = {source.name: source for source in snapshot.sources}
    report.sources += [stored_sources.get(s.name, s) if s.status is Status.PARTIAL else s for s in own.sources]
    report.deployments += own.deployments
    report.healths += own.healths
    report.hosts += own.hosts
    report.missing = list(dict.fromkeys(report.missing + own.missing))
    report.machine, report.rules_run = report.machine or own.machine, max(report.rules_run, own.rules_run)
    report.snapshot_time, report.sample = snapshot.time, report.sample or snapshot.sample
