"""Requests are refused because the server's queue is full.

More arrive than the server finishes, and it has a limit on how many may wait. A longer queue absorbs bursts. Under a
steady overload it only makes every request wait longer.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import flag, number, weight
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG
from inspectors.diagnosis.rule import CERTAIN, Alarm, Scope, Subject, rule
from inspectors.facts.topics.requests import RequestKey, RequestSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        '{"object":"error","message":"The request queue is full.","code":503}',
        '{"detail":"Too many requests,current max concurrency is 512"}',
        trt_log("Maximum queue size of 16 has been reached, please try again later", level="ERROR"),
    ],
    silent=[LAUNCH_SGLANG.replace("\n", " --max-queued-requests 8\n")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(RequestSign.QUEUE_FULL):
        limit = number(seen[0], "limit") or subject.facts.count(RequestKey.QUEUE_LIMIT)
        yield Alarm(
            weight(subject, seen),
            CERTAIN,
            "Requests are refused because the queue is full" + (f" at its limit of {limit:,}" if limit else ""),
            "They arrive faster than the server finishes them.",
            f"Raise {flag(subject, RequestKey.QUEUE_LIMIT, 'max_queue_size')} to absorb bursts, at the cost of longer "
            "waits. For a steady load, lower the clients' concurrency or add a replica.",
            [*seen, subject.facts.stated(RequestKey.QUEUE_LIMIT)],
        )
