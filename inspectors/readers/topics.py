"""Finds the topics: the general ones, and each runtime's own."""

import importlib
import pkgutil
from functools import cache

from inspectors.runtimes.topic import Topic


@cache
def topics_of(runtime: str | None) -> dict[str, Topic]:
    """By name. None gives the general ones."""
    name = f"inspectors.runtimes.{runtime.replace('-', '_')}.topics" if runtime else "inspectors.readers.general"
    modules = pkgutil.iter_modules(importlib.import_module(name).__path__)
    return {module.name: importlib.import_module(f"{name}.{module.name}").TOPIC for module in modules}


@cache
def topics_for(runtime: str | None, host: str | None) -> tuple[Topic, ...]:
    """All that apply to a deployment. Where two disagree, the later counts."""
    return tuple(topic for name in dict.fromkeys((None, runtime or None, host)) for topic in topics_of(name).values())
