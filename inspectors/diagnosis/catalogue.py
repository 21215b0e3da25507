"""Finds and loads the rules. Each file in a topic's folder is one rule, and none is registered anywhere."""

import importlib
from functools import cache
from pathlib import Path

from inspectors.diagnosis.messages import Message
from inspectors.diagnosis.rule import Rule, messages_among
from inspectors.diagnosis.yaml_rules import read_rule_file, yaml_rule

_PACKAGE = Path(__file__).resolve().parents[1]
RULES = _PACKAGE / "rules"


@cache
def catalogue(*topics: str) -> dict[str, Rule]:
    """By id, grouped by topic. Naming some topics spares the time to load the others."""
    patterns = [topic.replace(".", "/") + ".*" if "." in topic else f"{topic}/[a-z]*.*" for topic in topics]
    paths = [path for pattern in patterns or ["[a-z]*/[a-z]*.*"] for path in sorted(RULES.glob(pattern))]
    rules = [_load(path) for path in paths if path.suffix in (".py", ".yaml")]
    return {rule.id: rule for rule in sorted(rules, key=lambda rule: (rule.topic, rule.id))}


@cache
def _load(path: Path) -> Rule:
    if path.suffix == ".yaml":
        return yaml_rule(path.stem, path.parent.name.replace("_", "-"), read_rule_file(path))
    rule: Rule = importlib.import_module(f"inspectors.rules.{path.parent.name}.{path.stem}").check
    return rule


def all_messages() -> list[Message]:
    """Those of each rule, and those that several rules share."""
    messages = [message for rule in catalogue().values() for message in rule.messages]
    for path in sorted(_PACKAGE.glob("diagnosis/symptoms/[a-z]*.py")):
        messages += messages_among(vars(importlib.import_module(f"inspectors.diagnosis.symptoms.{path.stem}")).values())
    return list(dict.fromkeys(messages))
