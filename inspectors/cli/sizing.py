"""The `kv`, `shard` and `plan` commands."""

from argparse import Namespace
from collections.abc import Iterable

from inspectors.cli.output import print_json
from inspectors.facts.errors import InputError
from inspectors.facts.finding import Finding, Severity
from inspectors.facts.safe_text import safe
from inspectors.planning.planner import answer_plan
from inspectors.planning.sizing import answer_kv, answer_shard
from inspectors.render.to_json import to_json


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
    deployment, budget = answer_kv(arguments.model, arguments.runtime, _settings(arguments))
    if arguments.json:
        print_json(to_json(budget))
    else:
        from inspectors.cli.drawing.calculations import show_kv

        show_kv(deployment, budget, safe(", ".join(arguments.versus or ())))
    return _status(budget.findings) or int(any(advice.value is None for advice in budget.advice))


def shard(arguments: Namespace) -> int:
    deployment, layout = answer_shard(arguments.model, arguments.runtime, _settings(arguments))
    if arguments.json:
        print_json(to_json(layout))
    else:
        from inspectors.cli.drawing.calculations import show_sharding

        show_sharding(deployment, layout)
    return _status(layout.findings)


def plan(arguments: Namespace) -> int:
    planning = answer_plan(arguments.model, arguments.runtime, _settings(arguments))
    if arguments.json:
        print_json(to_json(planning))
    else:
        from inspectors.cli.drawing.calculations import show_plan

        show_plan(planning)
    return _status(planning.findings)
