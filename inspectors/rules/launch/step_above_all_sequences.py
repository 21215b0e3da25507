"""One step has more tokens than all sequences together can hold.

FastDeploy refuses this, even for its own default of 8,192 tokens, which is too many for fewer than four sequences of
the default length.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.keys import Key
from inspectors.facts.topics.launch import LaunchSign
from inspectors.facts.versions import Span

STEP_ABOVE_ALL_SEQUENCES = Message(
    Wording(
        "than or equal to max_num_seqs: ",
        pattern=r"max_num_batched_tokens: (?P<step>\d{1,12}) should be \w+ ?than or equal to max_num_seqs: "
        r"(?P<batch>\d{1,12}) \* max_model_len: (?P<length>\d{1,12})",
    ),
    runtime="fastdeploy",
    sign=LaunchSign.STEP_ABOVE_ALL_SEQUENCES,
)
STEP_AT_MOST_ALL_SEQUENCES = {"fastdeploy": Span()}

_START = "pip install fastdeploy-gpu==2.3.0\npython -m fastdeploy.entrypoints.openai.api_server --model m "
_KEYS = {"step": Key.MAX_BATCHED_TOKENS, "batch": Key.MAX_BATCH_SIZE, "length": Key.MAX_SEQ_LEN}


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _START + "--max-num-seqs 1 --max-model-len 4096", expect="--max-num-seqs × --max-model-len (1 × 4,096)"
        ),
        Example(
            "AssertionError: max_num_batched_tokens: 8192 should be less than or equal to max_num_seqs: 2 * "
            "max_model_len: 2048",
            expect="--max-num-seqs × --max-model-len (2 × 2,048)",
        ),
        Example(_START + "--max-num-seqs 2 --max-model-len 4096", expect=None),
        Example("vllm serve a/b --max-num-seqs 1 --max-model-len 512", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.symptoms(LaunchSign.STEP_ABOVE_ALL_SEQUENCES)
    step, batch, length = (int(seen[0].details[name]) if seen else facts.count(key) or 0 for name, key in _KEYS.items())
    is_known = Key.SETTINGS_FILE in facts and (facts.version or facts.stated(Key.MAX_BATCHED_TOKENS))
    applies = is_known and subject.has(STEP_AT_MOST_ALL_SEQUENCES) and not was_accepted(subject)
    if not seen and not (applies and step > batch * length > 0):
        return
    tokens, sequences, longest = map(subject.spell, _KEYS.values())
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"{tokens} is {step:,}, above {sequences} × {longest} ({batch:,} × {length:,})",
        explanation=f"No step could be that large, and {subject.runtime} refuses to start.",
        fix=f"Set {tokens} to {batch * length:,} or less, or raise {sequences}.",
        evidence=[*seen, *map(facts.stated, _KEYS.values())],
        patch=subject.set(Key.MAX_BATCHED_TOKENS, batch * length),
    )
