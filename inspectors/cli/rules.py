"""The `rules` command."""

from argparse import Namespace

from inspectors.cli.output import print_json
from inspectors.diagnosis.catalogue import catalogue
from inspectors.facts.errors import InputError
from inspectors.render.to_json import SCHEMA
from inspectors.reports.rule_search import look_up


def rules(arguments: Namespace) -> int:
    if arguments.rule and arguments.rule not in catalogue():
        raise InputError(f"there is no rule {arguments.rule!r}; `servescope rules` lists them")
    chosen = [catalogue()[arguments.rule]] if arguments.rule else list(catalogue().values())
    if arguments.search:
        chosen = [rule for rule in look_up(arguments.search).rules if rule in chosen]
    if arguments.json:
        keys = ("id", "topic", "summary", "description", "sources")
        print_json({"schema": SCHEMA, "rules": [{key: getattr(rule, key) for key in keys} for rule in chosen]})
    else:
        from inspectors.cli.drawing.rules import show_rule, show_rules

        if arguments.rule and chosen:
            show_rule(chosen[0])
        else:
            show_rules(chosen)
    return 0
