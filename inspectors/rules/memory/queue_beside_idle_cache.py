"""Requests wait in the queue while the KV cache is less than 70% full.

Something other than memory holds them back: the limit on running requests, or a scheduler that reserves room for
answers that never get that long. It takes eight of the log's reports, since a burst makes a short queue anywhere.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.memory import sglang_log
from inspectors.diagnosis.rule import (
    LIKELY,
    POSSIBLE,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    info,
    rule,
    warning,
)
from inspectors.diagnosis.symptoms.memory import PREEMPTED, QUEUE_BEHIND_FULL_POOL
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey

_IDLE = (
    r"Decode batch(?: \[\d+\])?[.,] #running-req: (?P<running>\d{1,9}), #token: \d+, "
    r"token usage: (?P<usage>0\.[0-6]\d), .{0,160}?#queue-req: (?P<waiting>\d{1,9})"
)
# With the first digit in the literal, the search skips the many lines that have no queue.
QUEUE_BESIDE_IDLE_POOL = Message(
    *(Wording(f"#queue-req: {digit}", pattern=_IDLE) for digit in range(1, 10)), runtime="sglang", fails=False
)

STANDING = 8
_DECODE = "Decode batch. #running-req: 16, #token: 900, token usage: {}, gen throughput (token/s): 90, #queue-req: {}"
_LAUNCH = "python -m sglang.launch_server --model-path org/model --max-running-requests 16\n"


def _log(usage: str, waiting: int, times: int = STANDING) -> str:
    return sglang_log(*(_DECODE.format(usage, waiting and waiting + more) for more in range(times)))


@rule(
    Scope.ENGINE,
    examples=[
        Example(_log("0.31", 40), expect="Raise --max-running-requests if it is the limit"),
        Example(_LAUNCH + _log("0.31", 40), expect="Raise --max-running-requests (now 16) for more throughput"),
        Example(_log("0.31", 0), expect=None),
        Example(_log("0.85", 40), expect=None),
        Example(_log("0.31", 40, times=3), expect=None),
        Example(_log("0.31", 40) + _log("0.99", 40), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(QUEUE_BESIDE_IDLE_POOL)
    if len(seen) < STANDING or subject.symptoms(PREEMPTED, QUEUE_BEHIND_FULL_POOL):
        return
    last, limit = seen[-1].details, subject.facts.stated(Key.MAX_BATCH_SIZE)
    title = f"{last['waiting']} requests wait while the KV cache is only {float(last['usage']):.0%} full"
    batch = with_value(subject, Key.MAX_BATCH_SIZE)
    if limit and int(last["running"]) == subject.facts.count(Key.MAX_BATCH_SIZE):
        fix = f"Raise {batch} for more throughput. Each request then decodes a little more slowly."
        yield info(
            certainty=LIKELY,
            title=title,
            explanation=f"{last['running']} requests are running, which is the configured limit.",
            fix=fix,
            evidence=[*seen, limit],
        )
        return
    yield warning(
        certainty=POSSIBLE,
        title=title,
        explanation=f"Only {last['running']} requests are running. Either that is the limit on running requests, or "
        "the scheduler keeps room for each request's whole max_tokens.",
        fix=f"Raise {batch} if it is the limit. Otherwise lower {with_value(subject, MemoryKey.ADMISSION)} to 0.3, "
        "which risks retractions, or have clients ask for a realistic max_tokens.",
        evidence=[*seen, limit],
    )
