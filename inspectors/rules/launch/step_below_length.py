"""Prompts are not chunked, and one step is too small for the longest.

Without chunked prefill a prompt is read in a single step, so vLLM and FastDeploy's old scheduler refuse a token budget
below the longest sequence.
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

STEP_BELOW_LENGTH = Message(
    Wording(
        "should be larger than or equal to max_model_len: ",
        pattern=r"max_num_batched_tokens: (?P<step>\d{1,12}) should be .{0,40}max_model_len: (?P<length>\d{1,12})",
        runtime="fastdeploy",
    ),
    Wording(
        ") is smaller than max_model_len",
        pattern=r"max_num_batched_tokens \((?P<step>\d{1,12})\) is smaller than max_model_len \((?P<length>\d{1,12})\)",
        runtime="vllm",
    ),
    sign=LaunchSign.STEP_BELOW_LENGTH,
)

_LIMITS = " --max-model-len 16384 --max-num-batched-tokens 4096"
_FASTDEPLOY = "python -m fastdeploy.entrypoints.openai.api_server --model m" + _LIMITS


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            "pip install vllm==0.6.3\nvllm serve org/model" + _LIMITS,
            expect="--max-num-batched-tokens is 4,096, below the 16,384 of --max-model-len",
        ),
        Example(
            "pip install vllm==0.19.0\nvllm serve org/model --no-enable-chunked-prefill" + _LIMITS,
            expect="--max-num-batched-tokens is 4,096, below the 16,384 of --max-model-len",
        ),
        Example(
            "pip install fastdeploy-gpu==2.1.0\n" + _FASTDEPLOY,
            expect="--max-num-batched-tokens is 4,096, below the 16,384 of --max-model-len",
        ),
        Example(
            "ValueError: max_num_batched_tokens (2048) is smaller than max_model_len (8192). This effectively limits",
            expect="--max-num-batched-tokens is 2,048, below the 8,192 of --max-model-len",
        ),
        Example(
            "AssertionError: max_num_batched_tokens: 2048 should be larger than or equal to max_model_len: 8192",
            expect="--max-num-batched-tokens is 2,048, below the 8,192 of --max-model-len",
        ),
        Example("pip install vllm==0.6.3\nvllm serve org/model --enable-chunked-prefill" + _LIMITS, expect=None),
        Example("pip install vllm==0.19.0\nvllm serve org/model" + _LIMITS, expect=None),
        Example(_FASTDEPLOY, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(LaunchSign.STEP_BELOW_LENGTH)
    if not seen or (not seen[0].logged and was_accepted(subject)):
        return
    step, length = int(seen[0].details["step"]), int(seen[0].details["length"])
    tokens, longest = subject.spell(Key.MAX_BATCHED_TOKENS), subject.spell(Key.MAX_SEQ_LEN)
    yield error(
        certainty=CERTAIN if seen[0].logged else LIKELY,
        title=f"{tokens} is {step:,}, below the {length:,} of {longest}, and chunked prefill is off",
        explanation=f"A whole prompt must then fit in one step, so {subject.runtime} refuses to start.",
        fix=f"Raise {tokens} to {length:,}, which takes more activation memory. Or use --enable-chunked-prefill, or "
        f"lower {longest} to {step:,}.",
        evidence=[*seen, subject.facts.stated(Key.MAX_SEQ_LEN), subject.facts.stated(Key.CHUNKED_CONTEXT)],
        patch=subject.set(Key.MAX_BATCHED_TOKENS, length),
    )
