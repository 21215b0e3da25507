"""A run of live readings as time series. What is unknown at a moment is NaN there, never 0."""

from collections.abc import Sequence

import pandas as pd

from inspectors.facts.readings import LiveModel, Machine, Server

_GAUGES = ["kv_usage", "active_requests", "waiting_requests", "pending_requests"]
_COUNTERS = ["success_count", "failure_count", "queue_ns", "compute_ns"]


def _frame(times: Sequence[float], records: Sequence[object], columns: list[str]) -> pd.DataFrame:
    rows = [[getattr(record, column, None) for column in columns] for record in records]
    return pd.DataFrame(rows, pd.to_datetime(list(times), unit="s"), columns, dtype=float)


def model_trend(history: Sequence[Server], model: LiveModel) -> pd.DataFrame:
    """The gauges, and the rates and mean latencies since the reading before. Times are UTC."""
    key = model.name, model.version
    readings = [next((old for old in server.models if (old.name, old.version) == key), None) for server in history]
    frame = _frame([server.time for server in history], readings, _GAUGES + _COUNTERS)
    change = frame[_COUNTERS].diff()
    change = change.mask((change < 0).any(axis="columns"), axis="index")  # a restart, or the model was loaded again
    seconds = frame.index.to_series().diff().dt.total_seconds()
    finished = change["success_count"].where(change["success_count"] > 0)
    return frame[_GAUGES].assign(
        successes_per_second=change["success_count"] / seconds,
        failures_per_second=change["failure_count"] / seconds,
        queue_ms=change["queue_ns"] / finished / 1e6,
        compute_ms=change["compute_ns"] / finished / 1e6,
    )


def gpu_trend(history: Sequence[Machine], index: int) -> pd.DataFrame:
    readings = [next((gpu for gpu in machine.gpus if gpu.index == index), None) for machine in history]
    return _frame([machine.time for machine in history], readings, ["used_bytes", "utilization"])
