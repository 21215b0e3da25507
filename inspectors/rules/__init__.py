"""The rule catalogue. Each file in a topic folder is one rule, and is found without being registered."""

import importlib
import os
from functools import cache

from inspectors.diagnosis.rule import Rule


def _names(*folders: str) -> list[str]:
    entries = os.scandir(os.path.join(__path__[0], *folders))  # noqa: PTH118
    wanted = (entry for entry in entries if entry.name[0].isalpha() and entry.is_dir() != bool(folders))
    return sorted(entry.name.removesuffix(".py") for entry in wanted if entry.is_dir() or entry.name.endswith(".py"))


@cache
def catalogue(*only: str) -> dict[str, Rule]:
    """By id, grouped by topic. Naming some, as `topic.file`, spares the time to load the others."""
    names = only or (f"{topic}.{name}" for topic in _names() for name in _names(topic))
    modules = (f"{__name__}.{name}" for name in names)
    rules: list[Rule] = [importlib.import_module(module).check for module in modules]
    return {rule.id: rule for rule in rules}
