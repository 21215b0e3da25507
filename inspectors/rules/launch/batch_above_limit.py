"""More sequences are asked for than the runtime allows in a batch.

FastDeploy takes at most 256, and 512 from 2.6.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.launch import LaunchSign

_START = "python -m fastdeploy.entrypoints.openai.api_server --model m --max-num-seqs 512"


@rule(
    Scope.ENGINE,
    fires=[
        "pip install fastdeploy-gpu==2.3.0\n" + _START,
        "AssertionError: The parameter `max_num_seqs` is not allowed to exceed 256, but now it's 300.",
    ],
    silent=["pip install fastdeploy-gpu==2.6.0\n" + _START, _START, "vllm serve a/b --max-num-seqs 2048"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, seen = subject.facts, subject.symptoms(LaunchSign.BATCH_ABOVE_LIMIT)
    batch, limit = facts.count(Key.MAX_BATCH_SIZE), subject.job().sizing.largest_batch(facts)
    if seen:
        batch, limit = int(seen[0].details["batch"]), int(seen[0].details["limit"])
    if batch and limit and batch > limit and (seen or not was_accepted(subject)):
        setting = subject.spell(Key.MAX_BATCH_SIZE)
        yield Alarm(
            ERROR,
            CERTAIN if seen else LIKELY,
            f"{setting} is {batch:,}, above the limit of {limit}",
            f"The limit is fixed in {subject.runtime}, which refuses to start.",
            f"Set {setting} to {limit} or less. For more requests at once, run more servers.",
            [*seen, facts.stated(Key.MAX_BATCH_SIZE)],
            subject.set(Key.MAX_BATCH_SIZE, limit),
        )
