"""Prompts are not chunked, and one step is too small for the longest.

Without chunked prefill a prompt is read in a single step, so vLLM and FastDeploy's old scheduler refuse a token budget
below the longest sequence.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.launch import LaunchSign

_LIMITS = " --max-model-len 16384 --max-num-batched-tokens 4096"
_FASTDEPLOY = "python -m fastdeploy.entrypoints.openai.api_server --model m" + _LIMITS


@rule(
    Scope.ENGINE,
    fires=[
        "pip install vllm==0.6.3\nvllm serve org/model" + _LIMITS,
        "pip install vllm==0.19.0\nvllm serve org/model --no-enable-chunked-prefill" + _LIMITS,
        "pip install fastdeploy-gpu==2.1.0\n" + _FASTDEPLOY,
        "ValueError: max_num_batched_tokens (2048) is smaller than max_model_len (8192). This effectively limits",
        "AssertionError: max_num_batched_tokens: 2048 should be larger than or equal to max_model_len: 8192",
    ],
    silent=[
        "pip install vllm==0.6.3\nvllm serve org/model --enable-chunked-prefill" + _LIMITS,
        "pip install vllm==0.19.0\nvllm serve org/model" + _LIMITS,
        _FASTDEPLOY,
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = subject.symptoms(LaunchSign.STEP_BELOW_LENGTH)
    if not seen or (not seen[0].logged and was_accepted(subject)):
        return
    step, length = int(seen[0].details["step"]), int(seen[0].details["length"])
    tokens, longest = subject.spell(Key.MAX_BATCHED_TOKENS), subject.spell(Key.MAX_SEQ_LEN)
    yield Alarm(
        ERROR,
        CERTAIN if seen[0].logged else LIKELY,
        f"{tokens} is {step:,}, below the {length:,} of {longest}, and chunked prefill is off",
        f"A whole prompt must then fit in one step, so {subject.runtime} refuses to start.",
        f"Raise {tokens} to {length:,}, which takes more activation memory. Or use --enable-chunked-prefill, or lower "
        f"{longest} to {step:,}.",
        [*seen, subject.facts.stated(Key.MAX_SEQ_LEN), subject.facts.stated(Key.CHUNKED_CONTEXT)],
        subject.set(Key.MAX_BATCHED_TOKENS, length),
    )
