"""More sequences are asked for than the runtime allows in a batch.

FastDeploy takes at most 256, and 512 from 2.6.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key

BATCH_ABOVE_LIMIT = Message(
    "`max_num_seqs` is not allowed to exceed {limit}, but now it's {batch}", runtime="fastdeploy"
)

_START = "python -m fastdeploy.entrypoints.openai.api_server --model m --max-num-seqs 512"


@rule(
    confirmed_by=[BATCH_ABOVE_LIMIT],
    examples=[
        Example("pip install fastdeploy-gpu==2.3.0\n" + _START, expect="--max-num-seqs is 512, above the limit of 256"),
        Example(
            "AssertionError: The parameter `max_num_seqs` is not allowed to exceed 256, but now it's 300.",
            expect="--max-num-seqs is 300, above the limit of 256",
        ),
        Example("pip install fastdeploy-gpu==2.6.0\n" + _START, expect=None),
        Example(_START, expect=None),
        Example("vllm serve a/b --max-num-seqs 2048", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    batch = subject.number("batch") or subject.facts.count(Key.MAX_BATCH_SIZE) or 0
    limit = subject.number("limit") or subject.job().sizing.batch_size_limit(subject.facts) or 0
    if subject.confirmed or (0 < limit < batch and not was_accepted(subject)):
        setting = subject.spell(Key.MAX_BATCH_SIZE)
        yield error(
            certainty=LIKELY,
            title=f"{setting} is {batch:,}, above the limit of {limit}",
            explanation=f"The limit is fixed in {subject.runtime}, which refuses to start.",
            fix=f"Set {setting} to {limit} or less. For more requests at once, run more servers.",
            evidence=[subject.facts.stated(Key.MAX_BATCH_SIZE)],
            patch=subject.set(Key.MAX_BATCH_SIZE, limit),
        )
