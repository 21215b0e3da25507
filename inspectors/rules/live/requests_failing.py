"""A live server is answering requests with errors.

It is a warning from 1 request in 100, and an error from 1 in 4 with at least 3 failures. Cancelled requests do not
count, and an ensemble is not blamed for its step. Refusals with a 4xx status are the clients' fault, and are reported
when they are half of all requests.
"""

from collections.abc import Iterator

from inspectors.calculators.tracks import failures, increase
from inspectors.diagnosis.context.watch import watched_models
from inspectors.diagnosis.examples.live import in_triton, serving
from inspectors.diagnosis.rule import ERROR, WARNING, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.live.readings import LiveModel
from inspectors.facts.units import format_seconds

MIN_FAILURES = 3


@rule(
    Scope.SERVER,
    examples=[
        Example(serving(failure_count=lambda t: 2 * t), expect="120 of 240 requests to llm failed in 60 s"),
        Example(serving(failure_count=lambda t: t // 10), expect="6 of 126 requests to llm failed in 60 s"),
        Example(serving(rejected_count=lambda t: 5 * t), expect="llm refused 300 of 420 requests in 60 s"),
        Example(
            serving(failure_count=lambda t: 200 if t > 30 else None), expect="200 of 320 requests to llm failed in 60 s"
        ),
        Example(
            in_triton(failure_count=lambda t: t, beside=[LiveModel("tensorrt_llm", "2", "READY", failure_count=0)]),
            expect="60 of 180 requests to tensorrt_llm failed in 60 s",
        ),
        Example(serving(failure_count=5000), expect=None),
        Example(serving(failure_count=lambda t: int(t > 30)), expect=None),
        Example(serving(rejected_count=lambda t: t // 10), expect=None),
        Example(in_triton(failure_count=lambda t: t, cancelled_count=lambda t: t), expect=None),
        Example(in_triton(failure_count=lambda t: t, cancelled_count=lambda t: None if t == 30 else t), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    models = list(watched_models(subject))
    failing = {each.model.name for each in models if failures(each.points.recent)}
    for each in models:
        points, name, span = each.points.recent, each.model.name, format_seconds(each.points.span)
        failed, rejected = failures(points) or 0, increase(points, "rejected_count") or 0
        total = failed + (succeeded := increase(points, "success_count") or 0)
        if failed and failed >= total / 100 and failing.isdisjoint(each.model.steps):
            yield Problem(
                severity=ERROR if failed >= max(MIN_FAILURES, total / 4) else WARNING,
                title=f"{failed:,} of {total:,} requests to {name} failed in {span}",
                explanation="The metrics count failures, and do not give their cause.",
                fix="Add the server's log as a source: it has each failure's message, which the other rules can "
                "explain.",
                evidence=[each.quote(f"failures rose by {failed:,} and successes by {succeeded:,} over {span}")],
                about=name,
            )
        elif rejected >= max(MIN_FAILURES, total):
            yield warning(
                title=f"{name} refused {rejected:,} of {rejected + total:,} requests in {span}",
                explanation="These requests got a 4xx status. The usual causes are a prompt that is too long, a wrong "
                "model name and a wrong API key.",
                fix="Paste a client's error, or add the server's log, and correct the request.",
                evidence=[each.quote(f"4xx answers rose by {rejected:,} and successes by {succeeded:,} over {span}")],
                about=name,
            )
