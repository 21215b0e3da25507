"""A server that answered earlier has stopped answering.

One missed reading is not reported. A server that has never answered is a source that could not be read, since its
address may simply be wrong.
"""

from collections.abc import Iterator
from itertools import takewhile

from inspectors.diagnosis.examples.live import serving
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.fact import Evidence
from inspectors.facts.units import format_clock, format_seconds


@rule(
    Scope.SERVER,
    examples=[
        Example(
            serving(server={"status": lambda t: "ready" if t < 40 else "unreachable"}),
            expect="http://localhost:8000 has not answered for 22 s",
        ),
        Example(serving(server={"status": lambda t: "ready" if t < 60 else "unreachable"}), expect=None),
        Example(serving(server={"status": "unreachable"}), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (window := subject.server):
        return
    missed = list(takewhile(lambda reading: not reading.runtime, reversed(window.readings)))
    if not 2 <= len(missed) < len(window.readings):
        return
    last, now = window.readings[-len(missed) - 1], window.latest
    yield error(
        certainty=LIKELY,
        title=f"{now.address} has not answered for {format_seconds(now.time - last.time)}",
        explanation=f"It last answered at {format_clock(last.time)}. It has stopped, hangs or cannot be reached.",
        fix="See whether its process still runs, and check the end of its log. docker://NAME and k8s://NAMESPACE/POD "
        "read that with the exit state.",
        evidence=[Evidence(now.address, None, "; ".join(now.problems) or "no answer")],
    )
