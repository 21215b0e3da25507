"""The Python environment and the tools that a server calls."""

from enum import auto

from inspectors.facts.vocabulary import SignEnum


class EnvSign(SignEnum):
    MODULE_MISSING = auto()
