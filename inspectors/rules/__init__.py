"""The rule catalogue. Each file in a topic folder is one rule, and is found without being registered."""

import importlib
import pkgutil
from functools import cache

from inspectors.rules.rule import Rule


@cache
def catalogue() -> dict[str, Rule]:
    """By id, grouped by topic."""
    rules: list[Rule] = []
    for topic in pkgutil.iter_modules(__path__, f"{__name__}."):
        if topic.ispkg:
            for module in pkgutil.iter_modules(importlib.import_module(topic.name).__path__, f"{topic.name}."):
                rules.append(importlib.import_module(module.name).check)
    return {rule.id: rule for rule in rules}
