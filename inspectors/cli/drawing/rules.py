"""Draws the rules in a terminal."""

from collections.abc import Sequence

from inspectors.cli.drawing.console import say, table
from inspectors.diagnosis.rule import Rule
from inspectors.facts.safe_text import safe
from inspectors.facts.units import plural


def show_rules(rules: Sequence[Rule]) -> None:
    if not rules:
        say("No rule matches.")
        return
    table(("rule", "topic", "what it finds"), ((rule.id, rule.topic, safe(rule.summary)) for rule in rules))


def show_rule(rule: Rule) -> None:
    say((rule.id, "bold"), f": {safe(rule.summary)}")
    for paragraph in filter(None, (*rule.description.split("\n\n"), *rule.sources)):
        say()
        say(safe(paragraph), indent=2)
    for case in rule.cases:
        say()
        say((safe(case.title), "bold"), indent=2)
        say(safe(case.explanation), indent=4)
        say(f"Fix: {safe(case.fix)}", indent=4)
    if rule.wordings:
        say()
        say("It recognises these messages:", indent=2)
    for wording in rule.wordings:
        say(safe(wording), indent=4)


def show_test(rules: Sequence[Rule], failures: Sequence[str]) -> None:
    for failure in failures:
        say(safe(failure))
    examples = sum(len(rule.examples) for rule in rules)
    say(f"{examples - len(failures)} of {plural(examples, 'example')} passed, in {plural(len(rules), 'rule')}.")
