"""One served model through a window of readings. Rates come from differences, and leave out a step over a restart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from inspectors.facts.live.health import Load
from inspectors.facts.live.readings import Histogram, Latency, LiveModel, Server
from inspectors.facts.live.window import Window

QUANTILES = ("0.5", "0.95", "0.99")
_PROGRESS = ("success_count", "prompt_tokens", "generated_tokens", "iterations", "preemptions")
_PUBLISHED_LATE = ("failure_count", "rejected_count")
"""Some servers publish these with the first error."""
MAX_ENDED_TOGETHER = 3
"""So many requests may well have ended in the same step."""
_CLOCK_SLACK = 5.0
"""A start time is worked out from the boot time, and moves when the clock is set."""


@dataclass(frozen=True)
class Point:
    time: float
    model: LiveModel
    restarted: bool
    """Its counters began anew since the point before."""
    moved: bool | None
    """Whether it has done any work since the point before. None when that is unknown."""
    finished: int
    """How many requests ended in the last step in which it did."""

    @property
    def resting(self) -> bool:
        model = self.model
        if model.unused and not model.queued:
            return True
        if model.gauges_lag is None:
            # Frozen gauges show the last step. Its requests have ended, unless it hangs in the middle of them.
            ended = (model.active_requests or 0) <= max(MAX_ENDED_TOGETHER, 2 * self.finished)
            return self.moved is False and not model.queued and ended
        return not (self.moved or model.queued or model.active_requests) and model.queued is not None


def another_start(before: Server, after: Server) -> bool:
    return bool(before.started and after.started and abs(before.started - after.started) > _CLOCK_SLACK)


def _change(before: LiveModel, after: LiveModel, counter: str) -> int | None:
    old, new = getattr(before, counter), getattr(after, counter)
    if old is None and counter in _PUBLISHED_LATE and before.success_count is not None:
        old = 0
    return None if old is None or new is None else int(new - old)


def _failed(before: LiveModel, after: LiveModel) -> int | None:
    """Without the requests that their clients gave up, as they also do when the server hangs."""
    failed, cancelled = _change(before, after, "failure_count"), _change(before, after, "cancelled_count")
    return None if failed is None else max(failed - (cancelled or 0), 0)


def track(window: Window[Server], model: LiveModel) -> Window[Point]:
    """`model` is in one of the readings. Those that lack it are left out."""
    points: list[Point] = []
    last: Server | None = None  # a reading that half failed has no start time
    counted: LiveModel | None = None  # a model that is loading has no counters
    finished = 0
    for server in window.readings:
        now = next((each for each in server.models if (each.name, each.version) == (model.name, model.version)), None)
        if now is None:
            continue
        changes = [_change(counted, now, name) for name in (*_PROGRESS, "failure_count")] if counted else []
        restarted = bool(last and another_start(last, server)) or any((change or 0) < 0 for change in changes)
        moved = None
        if counted and not restarted and any(change is not None for change in changes[:-1]):
            # A long prompt moves no counter, but it fills the cache.
            moved = bool(any(changes[:-1]) or _failed(counted, now) or now.kv_usage != counted.kv_usage)
            if moved:
                finished = 0
            finished += (changes[0] or 0) + (changes[-1] or 0)
        points.append(Point(server.time, now, restarted, moved, finished))
        if restarted or any(getattr(now, name) is not None for name in _PROGRESS):
            counted = now
        if server.started:
            last = server
    return Window(points, window.seconds)


def _steps(points: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return ((before, after) for before, after in pairwise(points) if not after.restarted)


def _growth(points: Sequence[Point], counter: str) -> tuple[int, float] | None:
    """By how much, and in how many seconds."""
    total, seconds = 0, 0.0
    for before, after in _steps(points):
        if (change := _change(before.model, after.model, counter)) is not None and change >= 0:
            total, seconds = total + change, seconds + after.time - before.time
    return (total, seconds) if seconds > 0 else None


def increase(points: Sequence[Point], counter: str) -> int | None:
    return growth[0] if (growth := _growth(points, counter)) else None


def failures(points: Sequence[Point]) -> int | None:
    """A step that lacks the count of cancellations, which others have, is left out."""
    tells_apart = any(point.model.cancelled_count is not None for point in points)
    known = [
        failed
        for before, after in _steps(points)
        if (failed := _failed(before.model, after.model)) is not None
        and not (tells_apart and _change(before.model, after.model, "cancelled_count") is None)
    ]
    return sum(known) if known else None


def _rate(points: Sequence[Point], counter: str) -> float | None:
    return growth[0] / growth[1] if (growth := _growth(points, counter)) else None


def _ratio(points: Sequence[Point], part: str, whole: str, scale: float = 1) -> float | None:
    above, below = increase(points, part), increase(points, whole)
    return scale * above / below if above is not None and below else None


def _since_restart(points: Sequence[Point]) -> Sequence[Point]:
    return points[max((index for index, point in enumerate(points) if point.restarted), default=0) :]


def _observed(points: Sequence[Point], latency: str) -> Histogram | None:
    """What was added between the first point and the last."""
    old, new = points[0].model.latencies.get(latency), points[-1].model.latencies.get(latency)
    if not (old and new and old.bounds == new.bounds and new.count > old.count):
        return None
    counts = tuple(later - count for count, later in zip(old.counts, new.counts, strict=True))
    total = new.total - old.total if new.total is not None and old.total is not None else None
    return Histogram(new.bounds, counts, new.count - old.count, total)


def quantile(histogram: Histogram, share: float) -> float | None:
    """Interpolated inside its bucket, as Prometheus does. Above the highest bound it is unknown."""
    rank, low, below = share * histogram.count, 0.0, 0.0
    for bound, count in zip(histogram.bounds, histogram.counts, strict=True):
        if count >= rank and count > below:
            return low + (bound - low) * (rank - below) / (count - below)
        low, below = bound, count
    return None


def _batch_size(points: Sequence[Point]) -> float | None:
    old, new = points[0].model.batches, points[-1].model.batches
    runs = {int(size): count - old.get(size, 0) for size, count in new.items() if size.isdecimal()}
    return sum(size * count for size, count in runs.items()) / sum(runs.values()) if sum(runs.values()) > 0 else None


def load(points: Sequence[Point]) -> Load:
    """The gauges of the last point, and what happened since the first."""
    last, since = points[-1], _since_restart(points)
    model, frozen = last.model, last.resting and last.model.gauges_lag is None
    observed = {latency: found for latency in Latency if (found := _observed(since, latency))}
    percentiles = {
        str(latency): {name: value for name in QUANTILES if (value := quantile(found, float(name))) is not None}
        for latency, found in observed.items()
    }
    queue, failed = observed.get(Latency.QUEUE), _growth(points, "failure_count")
    queue_time = _ratio(points, "queue_ns", "success_count", 1e-9)
    if queue_time is None and queue and queue.total is not None:
        queue_time = queue.total / queue.count
    hit_rate = _ratio(points, "reuse_hits", "reuse_queries")
    return Load(
        seconds=last.time - points[0].time,
        kv_usage=0.0 if frozen and (model.unused or model.kv_usage is not None) else model.kv_usage,
        running=0 if frozen else model.active_requests,
        waiting=model.queued,
        resting=last.resting,
        request_rate=_rate(points, "success_count"),
        failure_rate=(failures(points) or 0) / failed[1] if failed else None,
        preemption_rate=_rate(points, "preemptions"),
        prompt_token_rate=_rate(points, "prompt_tokens"),
        generated_token_rate=_rate(points, "generated_tokens"),
        reuse_hit_rate=model.reuse_rate if hit_rate is None else min(hit_rate, 1),
        queue_time=queue_time,
        compute_time=_ratio(points, "compute_ns", "success_count", 1e-9),
        batch_size=_batch_size(since),
        percentiles=model.percentiles | {latency: values for latency, values in percentiles.items() if values},
    )
