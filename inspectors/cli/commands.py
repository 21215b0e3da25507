"""What each command does, and the status that it exits with."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import inspectors
from inspectors.cli.console import print_json
from inspectors.facts.errors import InputError
from inspectors.facts.finding import Finding, Severity
from inspectors.facts.safe_text import safe
from inspectors.render.to_json import SCHEMA, to_json

if TYPE_CHECKING:
    from inspectors.facts.report import Report


def _report(arguments: Namespace, report: Report) -> int:
    if arguments.json:
        print_json(to_json(report))
    else:
        from inspectors.cli import terminal

        terminal.show_report(report)
    return _exit_status(report)


def _exit_status(report: Report) -> int:
    if report.failing:
        return 1
    return 2 if report.verdict == "unknown" else 0


def _watch(arguments: Namespace) -> float:
    if arguments.watch and sys.stderr.isatty():
        print(f"Watching for {arguments.watch:g} s. Ctrl-C judges what has been seen so far.", file=sys.stderr)
    return float(arguments.watch)


def check(arguments: Namespace) -> int:
    from inspectors.cli.progress import progress_bar

    with progress_bar():
        report = inspectors.check(
            *arguments.sources,
            metrics=arguments.metrics,
            gpu=arguments.gpu,
            timeout=arguments.timeout,
            watch=_watch(arguments),
            ignore={rule.strip(): reason for rule, _, reason in (word.partition("=") for word in arguments.ignore)},
        )
    report.fail_on = Severity(arguments.fail_on)
    status = _report(arguments, report)
    if arguments.format == "github":
        from inspectors.cli.annotations import annotations

        for line in annotations(report):
            print(line)
    return status


def gpu(arguments: Namespace) -> int:
    return _report(arguments, inspectors.gpu(timeout=arguments.timeout, watch=_watch(arguments)))


def _assignments(flag: str, words: Iterable[str]) -> dict[str, str]:
    pairs = [word.partition("=") for word in words]
    if wrong := [name for name, equals, _ in pairs if not equals]:
        raise InputError(f"{flag} takes KEY=VALUE, not {wrong[0]!r}")
    return {name: value for name, _, value in pairs}


def _settings(arguments: Namespace) -> dict[str, object]:
    """Those that were given, as the Python API takes them."""
    others = ("command", "model", "runtime", "json", "set", "versus")
    settings = {name: value for name, value in vars(arguments).items() if name not in others and value is not None}
    if versus := _assignments("--versus", getattr(arguments, "versus", None) or ()):
        settings["versus"] = {name.lstrip("-").replace("-", "_"): value for name, value in versus.items()}
    return {**settings, "set": _assignments("--set", arguments.set)}


def _status(findings: Iterable[Finding]) -> int:
    return int(any(finding.severity is Severity.ERROR for finding in findings))


def kv(arguments: Namespace) -> int:
    from inspectors.planning.sizing import answer_kv

    deployment, budget = answer_kv(arguments.model, arguments.runtime, _settings(arguments))
    if arguments.json:
        print_json(to_json(budget))
    else:
        from inspectors.cli.calculations import show_kv

        show_kv(deployment, budget, safe(", ".join(arguments.versus or ())))
    return _status(budget.findings) or int(any(advice.value is None for advice in budget.advice))


def shard(arguments: Namespace) -> int:
    from inspectors.planning.question import ask
    from inspectors.planning.sizing import size_shards

    settings = _settings(arguments)
    gpus = settings.pop("gpus", None)
    deployment, layout = size_shards(ask(arguments.model, arguments.runtime, settings), gpus)
    if arguments.json:
        print_json(to_json(layout))
    else:
        from inspectors.cli.calculations import show_sharding

        show_sharding(deployment, layout)
    return _status(layout.findings)


def plan(arguments: Namespace) -> int:
    planning = inspectors.plan(arguments.model, runtime=arguments.runtime, **_settings(arguments))
    if arguments.json:
        print_json(to_json(planning))
    else:
        from inspectors.cli.calculations import show_plan

        show_plan(planning)
    return _status(planning.findings)


def share(arguments: Namespace) -> int:
    from inspectors.cli.sharing import share

    return share(arguments, _watch(arguments))


def diff(arguments: Namespace) -> int:
    comparison = inspectors.diff(arguments.a, arguments.b, history=arguments.history, timeout=arguments.timeout)
    if arguments.json:
        print_json(to_json(comparison))
    else:
        from inspectors.cli.comparison import show_comparison

        show_comparison(comparison)
    return 0


def rules(arguments: Namespace) -> int:
    from inspectors.rules import catalogue

    if arguments.rule and arguments.rule not in catalogue():
        raise InputError(f"there is no rule {arguments.rule!r}; `servescope rules` lists them")
    chosen = [catalogue()[arguments.rule]] if arguments.rule else list(catalogue().values())
    if arguments.search:
        from inspectors.reports.rule_search import look_up

        chosen = [rule for rule in look_up(arguments.search).rules if rule in chosen]
    if arguments.json:
        keys = ("id", "topic", "summary", "description", "sources")
        print_json({"schema": SCHEMA, "rules": [{key: getattr(rule, key) for key in keys} for rule in chosen]})
    else:
        from inspectors.cli import terminal

        terminal.show_rule(chosen[0]) if arguments.rule and chosen else terminal.show_rules(chosen)
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "check": check,
    "gpu": gpu,
    "kv": kv,
    "shard": shard,
    "plan": plan,
    "share": share,
    "diff": diff,
    "rules": rules,
}
