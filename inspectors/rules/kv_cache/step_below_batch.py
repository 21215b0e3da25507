"""The max batched tokens are fewer than the max batch size.

Every running sequence adds a token to each step, so vLLM and FastDeploy refuse such a pair of limits.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

STEP_BELOW_BATCH = Message(
    Wording(
        "should be larger than or equal to max_num_seqs: ",
        pattern=r"max_num_batched_tokens: (?P<step>\d{1,12}) should be .{0,40}max_num_seqs: (?P<batch>\d{1,12})(?: \* "
        r"tokens_per_seq: (?P<each>\d{1,4}))?",
        runtime="fastdeploy",
    ),
    Wording("max_num_batched_tokens ({step}) must be greater than or equal to max_num_seqs ({batch})", runtime="vllm"),
)

_SERVE = "vllm serve org/model --max-num-seqs 512 --max-num-batched-tokens "


@rule(
    runtimes=["vllm", "fastdeploy"],
    confirmed_by=[STEP_BELOW_BATCH],
    examples=[
        Example(_SERVE + "256", expect="--max-num-batched-tokens is 256, below the 512 of --max-num-seqs"),
        Example(
            "vllm serve org/model --port 1\n"
            "ValueError: max_num_batched_tokens (128) must be greater than or equal to max_num_seqs (256).",
            expect="--max-num-batched-tokens is 128, below the 256 of --max-num-seqs",
        ),
        Example(
            "AssertionError: max_num_batched_tokens: 64 should be larger than or equal to max_num_seqs: 128",
            expect="--max-num-batched-tokens is 64, below the 128 of --max-num-seqs",
        ),
        Example(_SERVE + "512", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    keys = (Key.MAX_BATCHED_TOKENS, Key.MAX_BATCH_SIZE)
    written = [subject.facts.get(key, Standing.CHOSEN, Standing.CONFIGURED) for key in keys]
    step, batch = (fact.value if fact and isinstance(fact.value, int) else 0 for fact in written)
    step, batch = subject.number("step") or step, subject.number("batch") or batch
    if not subject.confirmed and not 0 < step < batch:
        return
    tokens, sequences = map(subject.spell, keys)
    title = f"{tokens} is {step:,}, below the {batch:,} of {sequences}"
    if (each := subject.number("each") or 1) > 1:
        title += f" times {each} tokens"
    yield error(
        title=title,
        explanation=f"Every running sequence adds a token to each step, so {subject.runtime} refuses to start.",
        fix=f"Raise {tokens} to {batch * each:,} or more, or lower {sequences}.",
        evidence=written,
        patch=edits.change(written[0], batch * each),
    )
