"""One step has fewer tokens than the batch has sequences.

Every running sequence adds a token to each step, so vLLM and FastDeploy refuse such a pair of limits.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.launch import LaunchSign
from inspectors.runtimes.runtime import Trait

_SERVE = "vllm serve org/model --max-num-seqs 512 --max-num-batched-tokens "


@rule(
    Scope.ENGINE,
    fires=[
        _SERVE + "256",
        "vllm serve org/model --port 1\n"
        "ValueError: max_num_batched_tokens (128) must be greater than or equal to max_num_seqs (256).",
        "AssertionError: max_num_batched_tokens: 64 should be larger than or equal to max_num_seqs: 128",
    ],
    silent=[_SERVE + "512"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, seen = subject.facts, subject.symptoms(LaunchSign.STEP_BELOW_BATCH)
    keys = (Key.MAX_BATCHED_TOKENS, Key.MAX_BATCH_SIZE)
    written = [facts.get(key, Standing.CHOSEN, Standing.CONFIGURED) for key in keys]
    step, batch = (fact.value if fact and isinstance(fact.value, int) else 0 for fact in written)
    if seen:
        step, batch = int(seen[0].details["step"]), int(seen[0].details["batch"])
    elif not (0 < step < batch and subject.has(Trait.STEP_MUST_HOLD_THE_BATCH)):
        return
    each = int(seen[0].details.get("each", 1)) if seen else 1
    tokens, sequences = map(subject.spell, keys)
    yield Alarm(
        ERROR,
        CERTAIN,
        f"{tokens} is {step:,}, below the {batch:,} of {sequences}" + f" times {each} tokens" * (each > 1),
        f"Every running sequence adds a token to each step, so {subject.runtime} refuses to start.",
        f"Raise {tokens} to {batch * each:,} or more, or lower {sequences}.",
        [*seen, *written],
        edits.change(written[0], batch * each),
    )
