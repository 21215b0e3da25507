"""From a GPU's memory to the part that a runtime gives its KV pool.

Every runtime computes `(memory − some things) × fraction − other things`. They differ in where each thing stands.
"""

import math
from enum import IntEnum
from typing import NamedTuple

from inspectors.facts.fact import Fact


class Place(IntEnum):
    BEFORE = 0  # comes off before the fraction is taken
    INSIDE = 1  # is paid from the fraction's share
    OUTSIDE = 2  # is not counted, and must fit in what the fraction leaves


class Overhead(NamedTuple):
    name: str
    bytes: int
    place: Place
    uncertainty: int = 0
    """How far off it may be, either way. 0 for a figure that is known."""
    formula: str = ""
    inputs: tuple[Fact, ...] = ()


def estimate(name: str, size: float, place: Place, formula: str, share: float = 0.3, least: float = 0) -> Overhead:
    """An overhead that may be off by a share of itself, or by `least` bytes if that is more."""
    return Overhead(name, round(size), place, max(round(size * share), round(least), 1), formula)


class Allowance(NamedTuple):
    """`side` is −1, 0 or 1 for the low end, the middle and the high end of the range."""

    total: int
    slack: int = 0
    """From the rounding of `total`."""
    fraction: float = 1
    parts: tuple[Overhead, ...] = ()
    margin: int | None = None

    def sum(self, *places: Place) -> int:
        return sum([part.bytes for part in self.parts if part.place in places])

    @property
    def estimated(self) -> bool:
        return any(part.uncertainty for part in self.parts if part.place is not Place.OUTSIDE)

    def _uncertainty(self, before: float, inside: float, outside: float) -> int:
        """The parts' errors are independent, so they add in quadrature."""
        weights = (before, inside, outside)
        return round(math.hypot(*[part.uncertainty * weights[part.place] for part in self.parts]))

    def unused(self, side: int = 0) -> int:
        """What is free without the pool."""
        middle = self.total - sum(part.bytes for part in self.parts)
        return middle + side * (self._uncertainty(1, 1, 1) + self.slack)

    def share(self, side: int = 0) -> int:
        """By the fraction alone. Below 0 when the share does not even hold the overheads."""
        middle = int((self.total - self.sum(Place.BEFORE)) * self.fraction) - self.sum(Place.INSIDE)
        return middle + side * (self._uncertainty(self.fraction, 1, 0) + round(self.slack * self.fraction))

    def bytes(self, side: int = 0) -> int:
        share = self.share(side)
        return max(share if self.margin is None else min(share, self.unused(side) - self.margin), 0)

    def fraction_for(self, pool: int) -> float | None:
        base = self.total - self.sum(Place.BEFORE)
        return (pool + self.sum(Place.INSIDE)) / base if base > 0 else None
