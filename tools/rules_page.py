"""Prints docs/rules.md from the rules themselves."""

import re
from itertools import groupby

from inspectors.diagnosis.catalogue import built_in_rules
from inspectors.diagnosis.rule import Rule

INTRODUCTION = (
    "This page is generated from the rules, and `servescope rules ID` prints the same text. "
    "Braces stand for the deployment's own values. [Writing rules](writing-rules.md) tells how to add one."
)


def _text(sentence: str) -> str:
    return re.sub(r"([\\*<\[$])", r"\\\1", sentence)


def _code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def _section(rule: Rule) -> list[str]:
    parts = [f"### `{rule.id}`", f"**{rule.summary}**", rule.description]
    if rule.cases:
        parts.append("\n".join(f"- {_text(case.title)}. *Fix:* {_text(case.fix)}" for case in rule.cases))
    if rule.wordings:
        parts.append(f"Messages: {', '.join(map(_code, rule.wordings))}")
    return [*parts, *(f"See <{source}>." for source in rule.sources)]


def page() -> str:
    parts = ["# Rules", INTRODUCTION]
    for topic, rules in groupby(built_in_rules().values(), lambda rule: rule.topic):
        parts += [f"## {topic}", *(part for rule in rules for part in _section(rule))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(page(), end="")
