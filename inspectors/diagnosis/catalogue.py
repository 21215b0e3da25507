"""Finds and loads the rules. Each file in a topic's folder is one rule, and none is registered anywhere."""

import importlib
from functools import cache
from pathlib import Path

from inspectors.diagnosis.messages import Message
from inspectors.diagnosis.rule import Rule, messages_of
from inspectors.diagnosis.team_rules import read_team_rules
from inspectors.diagnosis.yaml_cases import yaml_rule
from inspectors.diagnosis.yaml_rules import read_rule_file
from inspectors.readers.logs.matching import SignatureTable, log_table

_PACKAGE = Path(__file__).resolve().parents[1]
RULES = _PACKAGE / "rules"

_team_rules: dict[str, Rule] = {}


@cache
def built_in_rules(*topics: str) -> dict[str, Rule]:
    """By id, grouped by topic. Naming some topics spares the time to load the others."""
    paths = [path for topic in topics or ["[a-z]*"] for path in RULES.glob(f"{topic}/[a-z]*.*")]
    rules = [_load(path) for path in paths if path.suffix in (".py", ".yaml")]
    return {rule.id: rule for rule in sorted(rules, key=lambda rule: (rule.topic, rule.id))}


@cache
def _load(path: Path) -> Rule:
    if path.suffix == ".yaml":
        return yaml_rule(path.stem, path.parent.name.replace("_", "-"), read_rule_file(path))
    rule: Rule = importlib.import_module(f"inspectors.rules.{path.parent.name}.{path.stem}").check
    return rule


@cache
def catalogue() -> dict[str, Rule]:
    """The built-in rules, and the team's."""
    return built_in_rules() | _team_rules


def use_team_rules(folders: list[str]) -> None:
    """They hold for all that this process reads from now on. Raises InputError."""
    rules = read_team_rules(folders, built_in_rules().keys())
    _team_rules.clear()
    _team_rules.update(rules)
    catalogue.cache_clear()
    message_table.cache_clear()


@cache
def message_table() -> SignatureTable:
    """What the log reader looks for: each rule's messages, those that several rules share, and the runtimes' lines."""
    # Among equal wordings the first wins, so a team's come first.
    rules = [*_team_rules.values(), *built_in_rules().values()]
    messages: list[Message] = [message for rule in rules for message in rule.messages]
    for path in sorted(_PACKAGE.glob("diagnosis/symptoms/[a-z]*.py")):
        messages += messages_of(importlib.import_module(f"inspectors.diagnosis.symptoms.{path.stem}"))
    return log_table(signature for message in dict.fromkeys(messages) for signature in message.signatures())
