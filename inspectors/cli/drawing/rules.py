"""Draws the rules in a terminal."""

from collections.abc import Sequence

from inspectors.cli.drawing.console import say, table
from inspectors.diagnosis.rule import Rule


def show_rules(rules: Sequence[Rule]) -> None:
    if not rules:
        say("No rule matches.")
        return
    table(("rule", "topic", "what it finds"), ((rule.id, rule.topic, rule.summary) for rule in rules))


def show_rule(rule: Rule) -> None:
    say((rule.id, "bold"), f": {rule.summary}")
    for paragraph in (*rule.description.split("\n\n"), *rule.sources):
        say()
        say(paragraph, indent=2)
