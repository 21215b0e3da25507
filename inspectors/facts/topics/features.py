"""Batching, reuse, chunking, beams, windows, speculative and guided decoding."""

from dataclasses import dataclass, field
from enum import auto

from inspectors.facts.fact import Fact
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.settings import Quoted as Quoted
from inspectors.facts.settings import Setting
from inspectors.facts.symptom import Symptom
from inspectors.facts.vocabulary import SignEnum


class FeatureSign(SignEnum):
    DRAFT_VOCABULARY = auto()
    LEFT_OFF = auto()


Item = Fact | Setting | Quoted


@dataclass(eq=False)
class Breach(Symptom):
    """A runtime's restriction that a deployment breaks, in words with the deployment's own values."""

    severity: Severity = Severity.ERROR
    certainty: Certainty = Certainty.LIKELY
    title: str = ""
    explanation: str = ""
    fix: str = ""
    lines: list[Symptom] = field(default_factory=list)
    folds: list[Symptom] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    cure: tuple[Fact | Setting, str | None] | None = None
    """The setting to edit, and its new value. None removes it."""
