"""What each command does, and the status that it exits with."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable

import inspectors
from inspectors.facts.deployment import Deployment
from inspectors.facts.errors import InputError
from inspectors.facts.finding import Finding, Severity
from inspectors.facts.report import Report
from inspectors.facts.to_json import SCHEMA, to_json


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def _report(arguments: Namespace, report: Report) -> int:
    if arguments.json:
        _print_json(to_json(report))
    else:
        from inspectors.cli import terminal

        terminal.show_report(report)
    nothing_read = bool(getattr(arguments, "sources", None)) and not report.deployments
    return 1 if report.failing else 2 if report.incomplete or nothing_read else 0


def check(arguments: Namespace) -> int:
    report = inspectors.check(
        *arguments.sources, metrics=arguments.metrics, gpu=arguments.gpu, timeout=arguments.timeout
    )
    report.fail_on = Severity(arguments.fail_on)
    return _report(arguments, report)


def gpu(arguments: Namespace) -> int:
    return _report(arguments, inspectors.gpu(timeout=arguments.timeout))


def _describe(arguments: Namespace) -> Deployment:
    from inspectors.analysis import sizing

    settings = sizing.named_settings({name: getattr(arguments, name, None) for name in sizing.SETTINGS})
    for assignment in arguments.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not {assignment!r}")
        settings[sizing.setting_key(arguments.runtime, name)] = value
    return sizing.describe(arguments.model, arguments.runtime, settings)


def _status(findings: Iterable[Finding]) -> int:
    return int(any(finding.severity is Severity.ERROR for finding in findings))


def kv(arguments: Namespace) -> int:
    from inspectors.analysis.sizing import size_kv

    budget = size_kv(deployment := _describe(arguments))
    if arguments.json:
        _print_json(to_json(budget))
    else:
        from inspectors.cli import terminal

        terminal.show_kv(deployment, budget)
    return _status(budget.findings)


def shard(arguments: Namespace) -> int:
    from inspectors.analysis.sizing import size_shards

    layout = size_shards(deployment := _describe(arguments))
    if arguments.json:
        _print_json(to_json(layout))
    else:
        from inspectors.cli import terminal

        terminal.show_sharding(deployment, layout)
    return _status(layout.findings)


def rules(arguments: Namespace) -> int:
    from inspectors.rules import catalogue

    if arguments.rule and arguments.rule not in catalogue():
        raise InputError(f"there is no rule {arguments.rule!r}; `servescope rules` lists them")
    chosen = [catalogue()[arguments.rule]] if arguments.rule else list(catalogue().values())
    if arguments.json:
        keys = ("id", "topic", "summary", "description", "sources")
        _print_json({"schema": SCHEMA, "rules": [{key: getattr(rule, key) for key in keys} for rule in chosen]})
    else:
        from inspectors.cli import terminal

        terminal.show_rule(chosen[0]) if arguments.rule else terminal.show_rules(chosen)
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {"check": check, "gpu": gpu, "kv": kv, "shard": shard, "rules": rules}
