"""Fits the overhead model's constants to published runs, and gives its error on runs that the fit has not seen.

Run it as `python -m benchmarks.overheads`. Each run in turn is left out, the constants are fitted to the others, and
its KV memory is estimated from its config alone. The fit uses the logged weights where a run has them, so that an
error in the weights does not leak into the overheads.
"""

import statistics
from collections import defaultdict

import numpy as np

from benchmarks.published import RUNS, question
from inspectors.calculators.fitted import FITTED
from inspectors.deployments.calculations import kv_budget, with_defaults
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.units import GIB
from inspectors.planning.settings import chosen

NUDGE = 0.02
USUAL_ERROR_GIB = 0.1
"""A larger error counts by its size and not by its square, so that one odd run cannot pull the fit."""


def estimate(run, logged_weights=False):
    asked = question(run)
    weights = {Key.ENGINE_BYTES: round(run["weights_gib"] * GIB)} if logged_weights and "weights_gib" in run else {}
    return kv_budget(asked.runtime, with_defaults(Facts(asked.facts, chosen(weights)), asked.runtime))


def misses(run):
    """In GiB: of the KV memory, and of each overhead that the log gives by itself."""
    budget = estimate(run, logged_weights=True)
    taken = {part.name: part.bytes / GIB for part in budget.taken}
    parts = [taken.get(name, 0) - size for name, size in run.get("parts_gib", {}).items()]
    return [budget.kv_memory_bytes / GIB - run["kv_gib"], *parts]


def linearise():
    """For each figure of each run: its run, its slope along each constant, and what the constants must add up to."""
    owners = np.array([index for index, run in enumerate(RUNS) for _ in misses(run)])
    base, slopes = np.concatenate([misses(run) for run in RUNS]), []
    for name, value in dict(FITTED).items():
        FITTED[name] = value * (1 + NUDGE)
        slopes.append((np.concatenate([misses(run) for run in RUNS]) - base) / (value * NUDGE))
        FITTED[name] = value
    slopes = np.array(slopes).T
    return owners, slopes, slopes @ np.array(list(FITTED.values())) - base


def fit(slopes, targets):
    """A constant that no remaining run bears on comes out as 0."""
    weights = np.ones(len(targets))
    for _ in range(50):
        values = np.linalg.lstsq(slopes * weights[:, None], targets * weights, rcond=None)[0]
        weights = np.sqrt(USUAL_ERROR_GIB / np.maximum(np.abs(slopes @ values - targets), USUAL_ERROR_GIB))
    return dict(zip(FITTED, np.maximum(values, 0).tolist(), strict=True))


def error(run):
    """As a share of the GPU, and whether the run lies in the range that is shown."""
    budget = estimate(run)
    low, high = (size / GIB for size in budget.kv_memory_range)
    return abs(budget.kv_memory_bytes / GIB - run["kv_gib"]) * GIB / budget.total_bytes, low <= run["kv_gib"] <= high


def main():
    owners, slopes, targets = linearise()
    shipped = dict(FITTED)
    for name, value in fit(slopes, targets).items():
        print(f"{name:24} fitted {value:6.2f}   in the code {shipped[name]:6.2f}")

    results = defaultdict(list)
    for index, run in enumerate(RUNS):
        FITTED.update(fit(slopes[owners != index], targets[owners != index]))
        result = (*error(run), run["id"])
        settings = run["settings"]
        for group in (" ".join(filter(None, (settings["runtime"], settings.get("backend")))), "all"):
            results[group].append(result)
    FITTED.update(shipped)

    print("\nWith each run left out of the fit; errors are shares of the GPU's memory.")
    for group, rows in sorted(results.items(), key=lambda item: item[0] == "all"):
        worst, _, name = max(rows)
        print(
            f"{group:22} {len(rows):3} runs   median {statistics.median(row[0] for row in rows):.2%}   "
            f"within 3%: {sum(row[0] <= 0.03 for row in rows):3}   in the range: {sum(row[1] for row in rows):3}   "
            f"worst {worst:.1%} ({name})"
        )


if __name__ == "__main__":
    main()
