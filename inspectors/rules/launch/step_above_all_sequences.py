"""The max batched tokens are more than all sequences together can hold.

FastDeploy refuses this, even for its own default of 8,192 tokens, which is too many for fewer than four sequences of
the default length.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.keys import Key

STEP_ABOVE_ALL_SEQUENCES = Message(
    Wording(
        "than or equal to max_num_seqs: ",
        pattern=r"max_num_batched_tokens: (?P<step>\d{1,12}) should be \w+ ?than or equal to max_num_seqs: "
        r"(?P<batch>\d{1,12}) \* max_model_len: (?P<length>\d{1,12})",
    ),
    runtime="fastdeploy",
)

_START = "pip install fastdeploy-gpu==2.3.0\npython -m fastdeploy.entrypoints.openai.api_server --model m "
_KEYS = {"step": Key.MAX_BATCHED_TOKENS, "batch": Key.MAX_BATCH_SIZE, "length": Key.MAX_SEQ_LEN}


@rule(
    runtimes=["fastdeploy"],
    confirmed_by=[STEP_ABOVE_ALL_SEQUENCES],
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
    facts = subject.facts
    step, batch, length = (subject.number(name) or facts.count(key) or 0 for name, key in _KEYS.items())
    is_known = Key.SETTINGS_FILE in facts and (facts.version or facts.stated(Key.MAX_BATCHED_TOKENS))
    is_predicted = is_known and step > batch * length > 0 and not was_accepted(subject)
    if not subject.confirmed and not is_predicted:
        return
    tokens, sequences, max_length = map(subject.spell, _KEYS.values())
    yield error(
        certainty=LIKELY,
        title=f"{tokens} is {step:,}, above {sequences} × {max_length} ({batch:,} × {length:,})",
        explanation=f"No step could be that large, and {subject.runtime} refuses to start.",
        fix=f"Set {tokens} to {batch * length:,} or less, or raise {sequences}.",
        evidence=[facts.stated(key) for key in _KEYS.values()],
        patch=subject.set(Key.MAX_BATCHED_TOKENS, batch * length),
    )
