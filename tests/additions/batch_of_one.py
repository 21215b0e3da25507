"""The server runs one request at a time.

A made-up rule. The tests drop this file into a copy of `inspectors/rules/`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Problem, Subject, rule, warning
from inspectors.facts.keys import Key


@rule(
    examples=[
        Example("vllm serve a/b --max-num-seqs 1", expect="--max-num-seqs is 1"),
        Example("vllm serve a/b --max-num-seqs 8", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if (batch := subject.facts.stated(Key.MAX_BATCH_SIZE)) and batch.value == 1:
        setting = subject.spell(Key.MAX_BATCH_SIZE)
        yield warning(
            title=f"{setting} is 1",
            explanation="Each request waits for the one before it.",
            fix=f"Set {setting} to 8, which takes more KV cache.",
            evidence=[batch],
            patch=subject.set(Key.MAX_BATCH_SIZE, 8),
        )
