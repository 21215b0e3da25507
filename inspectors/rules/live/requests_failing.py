"""A live server is answering requests with errors.

It is a warning from 1 request in 100, and an error from 1 in 4 with at least 3 failures. Cancelled requests do not
count, and an ensemble is not blamed for its step. Refusals with a 4xx status are the clients' fault, and are reported
when they are half of all requests.
"""

from collections.abc import Iterator

from inspectors.calculators.tracks import failures, increase
from inspectors.diagnosis.context.watch import watched
from inspectors.diagnosis.examples.live import in_triton, serving
from inspectors.diagnosis.rule import CERTAIN, ERROR, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.live.readings import LiveModel
from inspectors.facts.units import format_seconds

FEWEST = 3


@rule(
    Scope.SERVER,
    fires=[
        serving(failure_count=lambda t: 2 * t),
        serving(failure_count=lambda t: t // 10),
        serving(rejected_count=lambda t: 5 * t),
        serving(failure_count=lambda t: 200 if t > 30 else None),
        in_triton(failure_count=lambda t: t, beside=[LiveModel("tensorrt_llm", "2", "READY", failure_count=0)]),
    ],
    silent=[
        serving(failure_count=5000),
        serving(failure_count=lambda t: int(t > 30)),
        serving(rejected_count=lambda t: t // 10),
        in_triton(failure_count=lambda t: t, cancelled_count=lambda t: t),
        in_triton(failure_count=lambda t: t, cancelled_count=lambda t: None if t == 30 else t),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    models = list(watched(subject))
    failing = {each.model.name for each in models if failures(each.points.recent)}
    for each in models:
        points, name, span = each.points.recent, each.model.name, format_seconds(each.points.span)
        failed, rejected = failures(points) or 0, increase(points, "rejected_count") or 0
        total = failed + (succeeded := increase(points, "success_count") or 0)
        if failed and failed >= total / 100 and failing.isdisjoint(each.model.steps):
            yield Alarm(
                ERROR if failed >= max(FEWEST, total / 4) else WARNING,
                CERTAIN,
                f"{failed:,} of {total:,} requests to {name} failed in {span}",
                "The metrics count failures, and do not give their cause.",
                "Add the server's log as a source: it has each failure's message, which the other rules can explain.",
                [each.quote(f"failures rose by {failed:,} and successes by {succeeded:,} over {span}")],
                about=name,
            )
        elif rejected >= max(FEWEST, total):
            yield Alarm(
                WARNING,
                CERTAIN,
                f"{name} refused {rejected:,} of {rejected + total:,} requests in {span}",
                "They got a 4xx status. The usual causes are a prompt that is too long, a wrong model name and a "
                "wrong API key.",
                "Paste a client's error, or add the server's log, and correct the request.",
                [each.quote(f"4xx answers rose by {rejected:,} and successes by {succeeded:,} over {span}")],
                about=name,
            )
