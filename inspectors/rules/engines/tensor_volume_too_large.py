"""A tensor has more than 2^31 elements, which TensorRT cannot index.

Activations have one row for each token of a step. With no token limit, a step can hold the batch size times the
longest input.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineSign

MOST_ELEMENTS = 2**31 - 1


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "[TRT] [E] GATHER_0_output_0: tensor volume exceeds 2147483647, dimensions are [num_tokens,4096]",
        "[TRT] [E] Error Code 4: Internal Error (MATRIX_MULTIPLY_0: tensor volume exceeds (2^31)-1)",
    ],
    silent=[engine()],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (2204, 2422)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (found := fault(subject, EngineSign.VOLUME_TOO_LARGE)):
        return
    facts, shape = found.subject.facts, found.detail("shape")
    last = shape.strip("[]").rpartition(",")[2].strip()
    mlp = (facts.count(Key.MLP_SIZE) or 0) * 2 // (facts.count(Key.TP) or 1)
    width = max(int(last) if last.isdecimal() else 0, mlp)
    limit = f"; a row is {width:,} wide, so a step must stay under {MOST_ELEMENTS // width:,} tokens" if width else ""
    yield Alarm(
        ERROR,
        CERTAIN,
        f"A tensor{f' of shape {shape}' * bool(shape)} exceeds TensorRT's volume limit of 2^31 elements",
        f"The batch size times the input length gives too many tokens in one step{limit}.",
        "Rebuild with --max_num_tokens 16384 or so, with padding removed, or lower --max_batch_size and "
        "--max_input_len. The Python runtime sends a whole batch at once, so give it fewer sequences.",
        [*found.seen, *facts.in_effect(Key.MAX_BATCH_SIZE, Key.MAX_INPUT_LEN, Key.MAX_BATCHED_TOKENS)],
    )
