"""Flags, options files and the commands that hold them."""

from enum import auto
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Setting
from inspectors.facts.vocabulary import SignEnum


class LaunchSign(SignEnum):
    FLAG_UNKNOWN = auto()  # words
    KEYWORD_UNKNOWN = auto()  # name
    FLAG_AMBIGUOUS = auto()  # flag, matches
    VALUE_REFUSED = auto()  # flag, problem
    MODEL_ARGUMENT_MISSING = auto()
    MODEL_ARGUMENT_IS_A_FLAG = auto()
    FLAG_RUN_AS_COMMAND = auto()  # flag
    LINE_NOT_CONTINUED = auto()  # fault
    OPTIONS_UNREADABLE = auto()
    STEP_BELOW_BATCH = auto()  # step, batch
    STEP_BELOW_LENGTH = auto()  # step, length
    STEP_ABOVE_ALL_SEQUENCES = auto()
    STEP_NOT_WHOLE_BLOCKS = auto()
    BATCH_ABOVE_LIMIT = auto()  # limit, batch


class ServerCommand(NamedTuple):
    """A launch, word for word."""

    evidence: Evidence
    arguments: tuple[str, ...]
    """The words before its first flag."""
    flags: tuple[Setting, ...]
    words: tuple[tuple[str, int], ...]


class OptionsFile(NamedTuple):
    """A runtime's own YAML or JSON."""

    entries: tuple[Setting, ...]
    """Those of its top level."""
