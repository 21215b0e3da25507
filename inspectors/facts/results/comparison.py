"""What differs between two deployments."""

from dataclasses import dataclass, field
from enum import StrEnum


class Section(StrEnum):
    """In the order that they are shown."""

    CAUSE = "cause"  # a setting whose effect could be worked out
    FINDING = "finding"
    VERSION = "version"
    BUDGET = "budget"
    SETTING = "setting"
    LIVE = "live"
    MASKED = "masked"  # a mask hides whether the two sides are the same
    DETAIL = "detail"  # a measured figure, or what only one side's inputs show


@dataclass(frozen=True)
class Change:
    section: Section
    name: str
    before: str | None
    after: str | None
    """None where that side's inputs do not tell. For a finding, its title, and None where it is not found."""
    effect: str | None = None


@dataclass
class Comparison:
    a: str
    b: str
    changes: list[Change] = field(default_factory=list)
