"""Requests keep waiting although the KV cache does not stay full.

The limit is then the batch size, the time that prompts take, or the number of model instances. A short queue is how
batching works, so it is reported only when at least 2 requests, and a quarter as many as are running, have waited for
10 seconds. For a model that is no LLM, requests must also spend longer in the queue than in the model.
"""

from collections.abc import Iterator
from typing import Any

from inspectors.calculators.tracks import Point, load
from inspectors.diagnosis.context.watch import Watched, is_starved, watched_models, ways_to_more_cache
from inspectors.diagnosis.examples.live import in_triton, serving
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.units import format_seconds, format_share

NOTICEABLE_WAIT = 0.1
_PLAIN: dict[str, Any] = {
    "serves_llm": False,
    "kv_usage": None,
    "active_requests": None,
    "waiting_requests": None,
    "backend": "python",
}


def _queues(point: Point) -> bool:
    return (point.model.queued or 0) >= max(2, (point.model.active_requests or 0) / 4)


def _cause(each: Watched, running: int | None) -> tuple[str, str]:
    subject, model = each.subject, each.model
    limit = model.max_requests or subject.facts.count(Key.MAX_BATCH_SIZE)
    if running and limit and running >= limit * max(len(model.ranks), 1):
        fix = f"Add a replica, or raise {subject.spell(Key.MAX_BATCH_SIZE)} from {limit:,}"
        return (
            f"The batch is at its limit of {limit:,}.",
            f"{fix}, which takes a restart, or a TensorRT engine's rebuild.",
        )
    if model.gauges_lag is None:
        return (
            "This scheduler reserves blocks for each request's max_tokens, and its gauge can count host blocks, so "
            "the cache may still be the limit.",
            f"Add a replica, or have clients ask for fewer max_tokens. {ways_to_more_cache(subject)}.",
        )
    return (
        "The batch may be at its limit, or prompts arrive faster than they are processed.",
        f"Add a replica. If {subject.spell(Key.MAX_BATCH_SIZE)} is {running or 'reached'}, raise it.",
    )


@rule(
    Scope.SERVER,
    examples=[
        Example(
            serving(waiting_requests=30, max_requests=8),
            expect="Add a replica, or raise --max-num-seqs from 8, which takes a restart",
        ),
        Example(serving(waiting_requests=30, kv_usage=None), expect="If --max-num-seqs is 8, raise it"),
        Example(
            in_triton(waiting_requests=30, kv_usage=0.6),
            expect="Add a replica, or have clients ask for fewer max_tokens",
        ),
        Example(
            serving(600, waiting_requests=50, kv_usage=lambda t: 0.98 if t < 480 else 0.6),
            expect="llm has had a queue for 10 min, with 50 requests waiting",
        ),
        Example(
            serving(600, waiting_requests=lambda t: 50 if t > 480 or t % 4 == 0 else 0),
            expect="llm has had a queue for 4 min, with 50 requests waiting",
        ),
        Example(
            in_triton(**_PLAIN, pending_requests=30, queue_ns=lambda t: t * 8 * 10**9, compute_ns=lambda t: t * 10**9),
            expect="Raise the count of its instance_group",
        ),
        Example(serving(waiting_requests=1), expect=None),
        Example(serving(waiting_requests=lambda t: 30 if t % 8 == 0 else 0), expect=None),
        Example(serving(waiting_requests=30, kv_usage=0.98), expect=None),
        Example(
            in_triton(**_PLAIN, pending_requests=6, queue_ns=lambda t: t * 10**7, compute_ns=lambda t: t * 10**8),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for each in watched_models(subject):
        stretch, model = each.points.stretch(_queues), each.model
        starved = each.points.stretch(is_starved)
        if not stretch or model.steps or (starved and (starved.ongoing or not stretch.ongoing)):
            continue
        waiting, during = stretch.last.model.queued, load(stretch.readings)
        if model.serves_llm:
            cause, fix = _cause(each, stretch.last.model.active_requests)
            usage = stretch.last.model.kv_usage
            cache = "KV usage is unknown." if usage is None else f"The KV cache is {format_share(usage)} used."
            explanation = f"{cache} {cause}"
        elif (wait := during.queue_time) and wait > max(work := during.compute_time or 0, NOTICEABLE_WAIT):
            explanation = (
                f"A request spends {format_seconds(wait)} in the queue and {format_seconds(work)} in the model."
            )
            fix = (
                "Raise the count of its instance_group, or its max_batch_size with dynamic_batching, and load it again."
            )
        else:
            continue
        lasted = format_seconds(stretch.seconds)
        yield warning(
            certainty=LIKELY,
            title=f"{model.name} has had a queue for {lasted}, with {waiting:,} requests waiting at last count",
            explanation=explanation,
            fix=fix,
            evidence=[each.quote(f"{waiting:,} waiting, in {len(stretch.readings)} readings over {lasted}")],
            about=model.name,
            ongoing=stretch.ongoing,
        )
