"""Requests are refused because the server's queue is full.

More requests arrive than the server finishes, and it has a limit on how many may wait. A longer queue absorbs bursts.
Under a steady overload it only makes every request wait longer.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import spell_or
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG
from inspectors.diagnosis.rule import Example, Message, Problem, Stage, Subject, Wording, error, rule
from inspectors.facts.topics.requests import RequestKey

QUEUE_FULL = Message(
    Wording("Too many requests,current max concurrency is {limit}", runtime="fastdeploy"),
    Wording("The request queue is full", runtime="sglang"),
    Wording("Maximum queue size of ", pattern=r"size of (?P<limit>\d+) has been reached", runtime="tensorrt-llm"),
    Wording("Exceeds maximum queue size", runtime="triton"),
)


@rule(
    confirmed_by=[QUEUE_FULL],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            '{"object":"error","message":"The request queue is full.","code":503}', expect="because the queue is full"
        ),
        Example(
            '{"detail":"Too many requests,current max concurrency is 512"}',
            expect="Requests are refused because the queue is full at its limit of 512",
        ),
        Example(
            trt_log("Maximum queue size of 16 has been reached, please try again later", level="ERROR"),
            expect="Requests are refused because the queue is full at its limit of 16",
        ),
        Example(LAUNCH_SGLANG.replace("\n", " --max-queued-requests 8\n"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.confirmed:
        limit = seen[0].number("limit") or subject.facts.count(RequestKey.QUEUE_LIMIT)
        yield error(
            title="Requests are refused because the queue is full" + (f" at its limit of {limit:,}" if limit else ""),
            explanation="Requests arrive faster than the server finishes them.",
            fix=f"Raise {spell_or(subject, RequestKey.QUEUE_LIMIT, 'max_queue_size')} to absorb bursts, at the cost of "
            "longer waits. For a steady load, lower the clients' concurrency or add a replica.",
            evidence=[subject.facts.stated(RequestKey.QUEUE_LIMIT)],
        )
