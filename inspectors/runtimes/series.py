"""Figures as formulas over metric series. They are data, so that PromQL can be written from them too."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Series:
    """On one rank: the sum of the samples of that name that pass the filters."""

    name: str
    """As the server spells it. For a histogram, without `_bucket`."""
    where: tuple[tuple[str, str], ...] = ()
    """Labels and the patterns that they must match whole, as with PromQL's `=~`. A missing label is empty."""
    scale: float = 1
    or_zero: "Series | None" = None
    """A labelled counter appears with its first event. Until then it is 0, provided that this series is there."""


def series(name: str, *, scale: float = 1, or_zero: Series | None = None, **where: str) -> Series:
    return Series(name, tuple(where.items()), scale, or_zero)


@dataclass(frozen=True)
class Plus:
    """The first term must be known. The others count where they are."""

    terms: tuple["Formula", ...]


@dataclass(frozen=True)
class Minus:
    """Never below 0. Both must be known."""

    left: "Formula"
    right: "Formula"


@dataclass(frozen=True)
class Over:
    """Unknown where `whole` is 0."""

    part: "Formula"
    whole: "Formula"


Formula = Series | Plus | Minus | Over


class Ranks(StrEnum):
    """How the values of data-parallel ranks combine. Each is the name of a PromQL aggregation."""

    SUM = "sum"
    MAX = "max"
    MIN = "min"
    MEAN = "avg"


@dataclass(frozen=True)
class Measure:
    formulas: tuple[Formula, ...]
    """The first that is known counts, so old and new names are never added up."""
    ranks: Ranks
    by_rank: bool = True
    """False: each series is summed over the ranks first, and the formula is worked out once."""


def measure(*formulas: Formula | str, ranks: Ranks = Ranks.SUM) -> Measure:
    return Measure(tuple(Series(one) if isinstance(one, str) else one for one in formulas), ranks)


def total(*formulas: Formula | str) -> Measure:
    """For counters, some of which a server keeps for all of its ranks together."""
    return Measure(measure(*formulas).formulas, Ranks.SUM, by_rank=False)


def series_in(formula: Formula) -> list[Series]:
    match formula:
        case Series():
            return [formula, *series_in(formula.or_zero)] if formula.or_zero else [formula]
        case Plus(terms):
            return [found for term in terms for found in series_in(term)]
        case Minus(left, right) | Over(left, right):
            return series_in(left) + series_in(right)
