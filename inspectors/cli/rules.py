"""The `rules` command."""

from argparse import Namespace

from inspectors.cli.output import print_json
from inspectors.diagnosis.catalogue import built_in_rules, catalogue
from inspectors.diagnosis.rule import Rule
from inspectors.facts.errors import InputError
from inspectors.render.to_json import SCHEMA
from inspectors.reports.rule_examples import failed_examples
from inspectors.reports.rule_search import look_up


def rules(arguments: Namespace) -> int:
    if arguments.rule and arguments.rule not in catalogue():
        raise InputError(f"there is no rule {arguments.rule!r}; `servescope rules` lists them")
    if arguments.test and not arguments.rules:
        raise InputError("--test runs the examples of your own rules; name their folder with --rules DIR")
    chosen = [rule for rule in look_up(arguments.search or "").rules if arguments.rule in (None, rule.id)]
    failures = []
    if arguments.test:
        chosen = [rule for rule in chosen if rule.id not in built_in_rules()]
        failures = [failure for rule in chosen for failure in failed_examples(rule)]
    if arguments.json:
        tested = {"failures": failures} if arguments.test else {}
        print_json({"schema": SCHEMA, "rules": list(map(_as_json, chosen)), **tested})
    else:
        from inspectors.cli.drawing.rules import show_rule, show_rules, show_test

        if arguments.test:
            show_test(chosen, failures)
        elif arguments.rule and chosen:
            show_rule(chosen[0])
        else:
            show_rules(chosen)
    return 1 if failures else 0


def _as_json(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.id,
        "topic": rule.topic,
        "summary": rule.summary,
        "description": rule.description,
        "sources": rule.sources,
        "messages": rule.wordings,
        "cases": [case._asdict() for case in rule.cases],
    }
