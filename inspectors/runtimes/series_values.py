"""Works out formulas and histograms from samples."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from statistics import fmean

from inspectors.facts.live.readings import Histogram
from inspectors.formats.metrics import Sample
from inspectors.runtimes.series import Formula, Measure, Minus, Over, Plus, Ranks, Series

MAX_BUCKETS = 100
MAX_QUANTILES = 20

_COMBINE: dict[Ranks, Callable[[Iterable[float]], float]] = {
    Ranks.SUM: sum,
    Ranks.MAX: max,
    Ranks.MIN: min,
    Ranks.MEAN: fmean,
}
_pattern = cache(re.compile)


def plain(name: str) -> str:
    """Colons are meant for recording rules, so some collectors turn them into underscores."""
    return name.replace(":", "_")


class Values:
    """The samples of one model, or of one of its ranks."""

    def __init__(self, samples: Iterable[Sample], copy_labels: Sequence[str] = ()) -> None:
        self._copy_labels = copy_labels
        self._named: dict[str, list[Sample]] = {}
        for sample in samples:
            self._named.setdefault(sample.name, []).append(sample)

    def samples(self, series: Series, suffix: str = "") -> list[Sample]:
        name = series.name + suffix
        found = self._named.get(name) or self._named.get(plain(name)) or []
        for label, pattern in series.where:
            found = [sample for sample in found if _pattern(pattern).fullmatch(sample.labels.get(label, ""))]
        return found

    def value(self, formula: Formula) -> float | None:
        if isinstance(formula, Series):
            if found := self.samples(formula):
                return self._sum(found) * formula.scale
            return 0 if formula.or_zero and self.samples(formula.or_zero) else None
        match formula:
            case Plus((first, *others)) if (known := self.value(first)) is not None:
                return known + sum(self.value(term) or 0 for term in others)
            case Minus(left, right) if (high := self.value(left)) is not None:
                return None if (low := self.value(right)) is None else max(high - low, 0)
            case Over(part, whole) if divisor := self.value(whole):
                return None if (dividend := self.value(part)) is None else dividend / divisor
        return None

    def histogram(self, series: Series) -> Histogram | None:
        buckets = self._by_number(self.samples(series, "_bucket"), "le")
        if not (everything := buckets.pop(math.inf, None)):
            return None
        # The counts are cumulative, so leaving bounds out only makes the histogram coarser.
        stride = max(1, math.ceil(len(buckets) / MAX_BUCKETS))
        bounds = sorted(buckets)[::stride]
        sums = self.samples(series, "_sum")
        return Histogram(
            tuple([bound * series.scale for bound in bounds]),
            tuple([self._sum(buckets[bound]) for bound in bounds]),
            self._sum(everything),
            self._sum(sums) * series.scale if sums else None,
        )

    def quantiles(self, series: Series) -> dict[str, float]:
        """Quantiles cannot be added up: of several, the worst counts."""
        found = self._by_number(self.samples(series), "quantile")
        return {
            f"{quantile:g}": max(sample.value for sample in found[quantile]) * series.scale
            for quantile in sorted(found)[-MAX_QUANTILES:]
        }

    @staticmethod
    def _by_number(samples: list[Sample], label: str) -> dict[float, list[Sample]]:
        groups: dict[float, list[Sample]] = {}
        for sample in samples:
            try:
                number = float(sample.labels.get(label, ""))
            except ValueError:
                continue
            if number >= 0:
                groups.setdefault(number, []).append(sample)
        return groups

    def _sum(self, samples: list[Sample]) -> float:
        if len(samples) == 1:
            return samples[0].value
        if not self._copy_labels:
            return sum(sample.value for sample in samples)
        largest: dict[frozenset[tuple[str, str]], float] = {}
        for _, labels, value in samples:
            key = frozenset(item for item in labels.items() if item[0] not in self._copy_labels)
            largest[key] = max(largest.get(key, 0), value)
        return sum(largest.values())


def by_rank(measure: Measure, ranks: Sequence[Values]) -> list[float | None]:
    """By the first formula that any rank can answer."""
    for formula in measure.formulas:
        values = [rank.value(formula) for rank in ranks]
        if values.count(None) < len(values):
            return values
    return [None] * len(ranks)


def combined(measure: Measure, values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return _COMBINE[measure.ranks](known) if known else None
