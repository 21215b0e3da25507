"""A server that answered earlier has stopped answering.

One missed reading is not reported. A server that has never answered is a source that could not be read, since its
address may simply be wrong.
"""

from collections.abc import Iterator
from itertools import takewhile

from inspectors.diagnosis.examples.live import serving
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Evidence
from inspectors.facts.units import format_clock, format_seconds


@rule(
    Scope.SERVER,
    fires=[serving(server={"status": lambda t: "ready" if t < 40 else "unreachable"})],
    silent=[
        serving(server={"status": lambda t: "ready" if t < 60 else "unreachable"}),
        serving(server={"status": "unreachable"}),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (window := subject.server):
        return
    missed = list(takewhile(lambda reading: not reading.runtime, reversed(window.readings)))
    if not 2 <= len(missed) < len(window.readings):
        return
    last, now = window.readings[-len(missed) - 1], window.latest
    yield Alarm(
        ERROR,
        LIKELY,
        f"{now.address} has given no reading for {format_seconds(now.time - last.time)}",
        f"It last answered at {format_clock(last.time)}. It has stopped or hangs, or the way to it is cut.",
        "See whether its process still runs, and check the end of its log. docker://NAME and k8s://NAMESPACE/POD read "
        "that with the exit state.",
        [Evidence(now.address, None, "; ".join(now.problems) or "no answer")],
    )
