"""Prints docs/rules.md from the rules themselves."""

from itertools import groupby

from inspectors.diagnosis.catalogue import catalogue


def page():
    parts = ["# Rules", "Generated from the rules. `servescope rules ID` prints the same text."]
    for topic, rules in groupby(catalogue().values(), lambda rule: rule.topic):
        parts.append(f"## {topic}")
        for rule in rules:
            parts += [f"### `{rule.id}`", f"**{rule.summary}**", rule.description]
            parts += [f"See <{source}>." for source in rule.sources]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(page(), end="")
