"""A server has requests, and makes no progress on them.

No token, step or finished request has been counted, and the KV usage has not changed. A long prompt can look like that
for a while, so a stall is possible after 20 seconds and an error after 60. A model that is no LLM gets five times its
usual time for a request.

TensorRT-LLM's gauges freeze at its last step when it is idle, so its running count proves nothing. It is stalled only
when requests are queued, and possibly when the step before it in an ensemble has finished several that it never began.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Any

from inspectors.calculators.tracks import Point, increase
from inspectors.diagnosis.context.watch import Watched, watched_models
from inspectors.diagnosis.examples.live import Scene, in_triton, serving
from inspectors.diagnosis.rule import ERROR, LIKELY, POSSIBLE, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.live.readings import LiveModel
from inspectors.facts.units import format_seconds, plural

SUSPICIOUS, SURE = 20.0, 60.0
MIN_HANDED_OVER = 3
"""A step can also be called by itself, such as to count tokens."""
_STILL: dict[str, Any] = {"success_count": 900, "generated_tokens": 5000}
_FROZEN: dict[str, Any] = {"success_count": 900, "iterations": 5000}


def _has_work(point: Point) -> int:
    model = point.model
    return (model.queued or 0) + (0 if model.gauges_lag is None else model.active_requests or 0)


def _still(points: Sequence[Point]) -> Sequence[Point]:
    """From the last point at which something moved."""
    return points[-1 - len(list(takewhile(lambda point: point.moved is False, reversed(points)))) :]


def _handed_over(each: Watched, models: list[Watched], since: float) -> tuple[int, float] | None:
    """How many requests the step before it has finished since, and when the first of them."""
    feeders = {a for other in models for a, b in pairwise(other.model.steps) if b == each.model.name}
    for feeder in (other for other in models if other.model.name in feeders):
        # A step that feeds other models too says nothing about this one.
        if all(each.model.name in other.model.steps for other in models if feeder.model.name in other.model.steps):
            points = [point for point in feeder.points.readings if point.time >= since]
            ended = increase([p for p in each.points.readings if p.time >= since], "failure_count") or 0
            if (count := (increase(points, "success_count") or 0) - ended) >= MIN_HANDED_OVER:
                return count, next(point.time for point in points[1:] if point.moved)
    return None


def _patience(each: Watched) -> float:
    model = each.model
    usual = (model.compute_ns or 0) / model.success_count / 1e9 if model.success_count and not model.serves_llm else 0
    return max(each.points.needs(SUSPICIOUS), 5 * usual) + (model.gauges_lag or 0)


def _behind_a_step(finished: Callable[[int], int]) -> Scene:
    def others(second: int) -> list[LiveModel]:
        ensemble = LiveModel("ensemble", "1", "READY", steps=("preprocessing", "tensorrt_llm"), success_count=900)
        return [ensemble, LiveModel("preprocessing", "1", "READY", success_count=finished(second))]

    return in_triton(90, **_FROZEN, active_requests=1, beside=others)


@rule(
    Scope.SERVER,
    examples=[
        Example(serving(90, **_STILL), expect="llm has 8 requests and has made no progress for 90 s"),
        Example(
            serving(30, **_STILL, active_requests=0, waiting_requests=4),
            expect="llm has 4 requests and has made no progress for 30 s",
        ),
        Example(
            in_triton(90, **_FROZEN, pending_requests=12),
            expect="tensorrt_llm has 12 requests and has made no progress for 90 s",
        ),
        Example(
            serving(90, **_STILL, failure_count=lambda t: t // 10, cancelled_count=lambda t: t // 10),
            expect="llm has 8 requests and has made no progress for 90 s",
        ),
        Example(
            _behind_a_step(lambda t: 900 + t // 10),
            expect="tensorrt_llm has 9 requests and has made no progress for 80 s",
        ),
        Example(serving(90, **_STILL, active_requests=0), expect=None),
        Example(serving(10, **_STILL), expect=None),
        Example(serving(90, **_STILL, kv_usage=lambda t: t / 200), expect=None),
        Example(serving(40, **_STILL, gauges_lag=35), expect=None),
        Example(serving(90, success_count=900, generated_tokens=None), expect=None),
        Example(in_triton(90, **_FROZEN, active_requests=1), expect=None),
        Example(_behind_a_step(lambda t: 901 if t > 10 else 900), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    models = list(watched_models(subject))
    for each in models:
        model, still = each.model, _still(each.points.readings)
        # With only finished requests to go by, a long answer looks like a stall.
        if model.steps or (model.serves_llm and model.generated_tokens is None and model.iterations is None):
            continue
        now, busy = still[-1].time, list(takewhile(_has_work, reversed(still)))
        work = (_has_work(still[-1]), busy[-1].time) if busy else None
        if model.gauges_lag is None and model.iterations is not None:
            work = work or _handed_over(each, models, still[0].time)
        if not work or len(still) < 3 or (seconds := now - work[1]) < _patience(each):
            continue
        sure, lasted = bool(busy) and seconds >= SURE + (model.gauges_lag or 0), format_seconds(seconds)
        explanation = (
            "The server still serves its metrics, but no counter changes. A rank that has died or hangs in a "
            "collective causes this."
        )
        if not sure:
            explanation += " A very long prompt looks the same for a short while."
        yield Problem(
            severity=ERROR if sure else WARNING,
            certainty=LIKELY if sure else POSSIBLE,
            title=f"{model.name} has {plural(work[0], 'request')} and has made no progress for {lasted}",
            explanation=explanation,
            fix="Look for NCCL or CUDA errors in the log and for Xid lines in dmesg. Save each worker's stack with "
            "py-spy dump, then restart the server.",
            evidence=[
                each.quote(f"every counter is unchanged in {len(still)} readings, with work waiting for {lasted}")
            ],
            about=model.name,
        )
