"""Requests wait in the queue while the KV cache is less than 70% full.

Something other than memory holds them back: the limit on running requests, or a scheduler that reserves room for
answers that never get that long. It takes eight of the log's reports, since a burst makes a short queue anywhere.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import with_value
from inspectors.diagnosis.examples.memory import sglang_log
from inspectors.diagnosis.rule import INFO, LIKELY, POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey, MemoryNotice

STANDING = 8
_DECODE = "Decode batch. #running-req: 16, #token: 900, token usage: {}, gen throughput (token/s): 90, #queue-req: {}"
_LAUNCH = "python -m sglang.launch_server --model-path org/model --max-running-requests 16\n"


def _log(usage: str, waiting: int, times: int = STANDING) -> str:
    return sglang_log(*(_DECODE.format(usage, waiting and waiting + more) for more in range(times)))


@rule(
    Scope.ENGINE,
    fires=[_log("0.31", 40), _LAUNCH + _log("0.31", 40)],
    silent=[_log("0.31", 0), _log("0.85", 40), _log("0.31", 40, times=3), _log("0.31", 40) + _log("0.99", 40)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = subject.symptoms(MemoryNotice.QUEUE_BESIDE_IDLE_POOL)
    if len(seen) < STANDING or subject.symptoms(MemoryNotice.PREEMPTED, MemoryNotice.QUEUE_BEHIND_FULL_POOL):
        return
    last, limit = seen[-1].details, subject.facts.stated(Key.MAX_BATCH_SIZE)
    title = f"{last['waiting']} requests wait while the KV cache is only {float(last['usage']):.0%} full"
    batch = with_value(subject, Key.MAX_BATCH_SIZE)
    if limit and int(last["running"]) == subject.facts.count(Key.MAX_BATCH_SIZE):
        fix = f"Raise {batch} for more throughput. Each answer then comes a little more slowly."
        yield Alarm(INFO, LIKELY, title, f"{last['running']} run, which is the limit that is set.", fix, [*seen, limit])
        return
    yield Alarm(
        WARNING,
        POSSIBLE,
        title,
        f"Only {last['running']} run. Either that is the limit on running requests, or the scheduler keeps room for "
        "each request's whole max_tokens.",
        f"Raise {batch} if it is the limit. Otherwise lower {with_value(subject, MemoryKey.ADMISSION)} to 0.3, which "
        "risks retractions, or have clients ask for a realistic max_tokens.",
        [*seen, limit],
    )
