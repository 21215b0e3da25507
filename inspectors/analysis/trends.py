"""Rates and latencies from the differences between readings of a server."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from inspectors.facts.readings import LiveModel, Server


@dataclass(frozen=True)
class Interval:
    """One model between two readings. A latency is the mean over the requests that finished in it."""

    time: float
    successes_per_second: float | None = None
    failures_per_second: float | None = None
    queue_ms: float | None = None
    compute_ms: float | None = None


def find_model(server: Server, like: LiveModel) -> LiveModel | None:
    return next((model for model in server.models if (model.name, model.version) == (like.name, like.version)), None)


def intervals(history: Sequence[Server], model: LiveModel) -> list[Interval]:
    return [_interval(earlier, later, model) for earlier, later in pairwise(history)]


def _interval(earlier: Server, later: Server, model: LiveModel) -> Interval:
    old, new, seconds = _counters(earlier, model), _counters(later, model), later.time - earlier.time
    if not old or not new or seconds <= 0:
        return Interval(later.time)
    successes, failures, queue, compute = changes = [after - before for before, after in zip(old, new, strict=True)]
    if min(changes) < 0:  # the server restarted, or the model was loaded again
        return Interval(later.time)
    latencies = [nanoseconds / successes / 1e6 if successes else None for nanoseconds in (queue, compute)]
    return Interval(later.time, successes / seconds, failures / seconds, *latencies)


def _counters(server: Server, like: LiveModel) -> list[int] | None:
    model = find_model(server, like)
    if not model or model.success_count is None:
        return None
    return [model.success_count, model.failure_count or 0, model.queue_ns or 0, model.compute_ns or 0]
