"""The server runs one request at a time.

A made-up rule. The tests drop this file into a copy of `inspectors/rules/`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key


@rule(Scope.ENGINE, fires=["vllm serve a/b --max-num-seqs 1"], silent=["vllm serve a/b --max-num-seqs 8"])
def check(subject: Subject) -> Iterator[Alarm]:
    if (batch := subject.facts.stated(Key.MAX_BATCH_SIZE)) and batch.value == 1:
        setting = subject.spell(Key.MAX_BATCH_SIZE)
        yield Alarm(
            WARNING,
            CERTAIN,
            f"{setting} is 1",
            "Each request waits for the one before it.",
            f"Set {setting} to 8, which takes more KV cache.",
            [batch],
            subject.set(Key.MAX_BATCH_SIZE, 8),
        )
