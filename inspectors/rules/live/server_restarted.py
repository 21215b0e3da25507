"""A server started again while it was watched.

Its start time changed, or its counters fell. The finding stays for as long as the readings do, which on the dashboard
is ten minutes. A start time that goes backwards means that the address leads to several servers in turn.
"""

from collections.abc import Iterator
from itertools import pairwise

from inspectors.calculators.tracks import another_start
from inspectors.diagnosis.context.watch import watched_models
from inspectors.diagnosis.examples.live import BEGAN, in_triton, serving
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Problem,
    Scope,
    Subject,
    info,
    rule,
    warning,
)
from inspectors.facts.fact import Evidence
from inspectors.facts.units import format_clock, format_seconds, listed

LOOP = 3


@rule(
    Scope.SERVER,
    examples=[
        Example(
            serving(success_count=lambda t: 1000 + t if t < 30 else t - 30),
            expect="http://localhost:8000 restarted 30 s ago",
        ),
        Example(
            serving(server={"started": lambda t: BEGAN + (30 if t >= 30 else -500)}),
            expect="http://localhost:8000 restarted 30 s ago",
        ),
        Example(
            serving(server={"started": lambda t: None if t == 30 else BEGAN + (30 if t > 30 else -500)}),
            expect="http://localhost:8000 restarted 28 s ago",
        ),
        Example(
            serving(server={"started": lambda t: BEGAN - 500 * (1 + t % 4)}),
            expect="http://localhost:8000 leads to several servers in turn",
        ),
        Example(
            in_triton(success_count=lambda t: 9000 + t if t % 4 else 300 + t),
            expect="http://localhost:8000 leads to several servers in turn",
        ),
        Example(
            in_triton(success_count=lambda t: 900 if t < 20 else None if t < 40 else 0, iterations=None),
            expect="http://localhost:8000 restarted 20 s ago",
        ),
        Example(serving(server={"started": lambda t: BEGAN - 500 + t % 2}), expect=None),
        Example(serving(success_count=0), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (window := subject.server):
        return
    answers, address = [each for each in window.readings if each.runtime], window.latest.address
    dated = [each for each in answers if each.started]  # a reading that half failed has no start time
    starts = [(before, after) for before, after in pairwise(dated) if another_start(before, after)]
    models = list(watched_models(subject))
    falls = [[point for point in each.points.readings if point.restarted] for each in models]
    most = max(falls, key=len, default=[])
    # A real restart takes longer than a poll, and begins at zero.
    never_down = len(answers) == len(window.readings) and all(point.model.success_count for point in most)
    if sum((after.started or 0) < (before.started or 0) for before, after in starts) > 1 or (
        never_down and not starts and len(most) >= LOOP
    ):
        yield warning(
            certainty=LIKELY,
            title=f"{address} leads to several servers in turn",
            explanation="Its start time or its counters go back and forth, as behind a load balancer. The rates "
            "computed from them are meaningless.",
            fix="Name each server's own address, or use --prometheus.",
            evidence=[
                Evidence(address, None, f"{max(len(starts), len(most))} such changes in {len(answers)} readings")
            ],
        )
        return
    # One restart brings its models back one after another, so their falls are not added up.
    times = max([after.time for _, after in starts], [point.time for point in most], key=len)
    if not times:
        return
    ago, seen = format_seconds(max(window.latest.time - times[-1], 1)), format_clock(times[-1])
    evidence = [Evidence(address, None, f"{'the start time changed' if starts else 'counters fell'} at {seen}")]
    others_went_on = any(
        each.points.readings[0].model.success_count and not own for each, own in zip(models, falls, strict=True)
    )
    if others_went_on and not starts:
        names = listed([own[0].model.name for own in falls if own])
        explanation = "Its counters were reset while those of the other models kept rising."
        yield info(
            certainty=LIKELY,
            title=f"{names} was loaded again {ago} ago",
            explanation=explanation,
            fix="No change is needed if the reload was intended.",
            evidence=evidence,
        )
        return
    yield Problem(
        severity=ERROR if len(times) >= LOOP else WARNING,
        certainty=CERTAIN if starts else LIKELY,
        title=f"{address} restarted {ago} ago"
        if len(times) == 1
        else f"{address} restarted {len(times)} times, last {ago} ago",
        explanation="Requests that were running were lost, and its cache began empty.",
        fix="If nobody restarted it, check the log from before: docker://NAME and k8s://NAMESPACE/POD read it with the "
        "exit state.",
        evidence=evidence,
    )
