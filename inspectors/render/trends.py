"""A run of live readings as time series. What is unknown at a moment is NaN there, never 0."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import pandas as pd

from inspectors.calculators.tracks import load, track
from inspectors.facts.live.readings import Gpu, LiveModel, Machine, Server
from inspectors.facts.live.window import Window

SMOOTHING = 10.0
"""Seconds that a rate or a percentile looks back."""
_LOAD = (
    *("kv_usage", "running", "waiting", "request_rate", "failure_rate", "preemption_rate"),
    *("prompt_token_rate", "generated_token_rate", "queue_time", "compute_time"),
)
_GPU = ("used_bytes", "utilization", "temperature_c", "power_w")

Row = dict[str, float | None]


def _frame(times: Sequence[float], rows: dict[float, Row], columns: Sequence[str]) -> pd.DataFrame:
    """Times are UTC. A pause in the readings gets an empty row, so that no line is drawn across it."""
    gaps = [later - time for time, later in pairwise(times)]
    pauses = [
        time + gap / 2
        for index, (time, gap) in enumerate(zip(times, gaps, strict=False))
        if gap > max(30, 5 * median(gaps[max(index - 5, 0) : index] or gaps))
    ]
    every = sorted({*times, *pauses})
    frame = pd.DataFrame([rows.get(time, {}) for time in every], pd.to_datetime(every, unit="s"), dtype=float)
    return frame.reindex(columns=list(dict.fromkeys([*columns, *frame.columns])))


def model_trend(history: Sequence[Server], model: LiveModel) -> pd.DataFrame:
    """A column for each figure of a `Load`, and one such as `first_token 0.95` for each percentile."""
    points = track(Window(history), model).readings
    times, rows = [point.time for point in points], dict[float, Row]()
    for index, point in enumerate(points):
        first = min(bisect_left(times, point.time - SMOOTHING), max(index - 1, 0))
        own = load(points[first : index + 1])
        rows[point.time] = {name: getattr(own, name) for name in _LOAD} | {
            f"{latency} {name}": value for latency, values in own.percentiles.items() for name, value in values.items()
        }
    return _frame([server.time for server in history], rows, _LOAD)


def gpu_trend(history: Sequence[Machine], gpu: Gpu) -> pd.DataFrame:
    rows: dict[float, Row] = {
        machine.time: {name: getattr(then, name) for name in _GPU}
        for machine in history
        for then in machine.gpus
        if then.identity == gpu.identity
    }
    return _frame([machine.time for machine in history], rows, _GPU)
