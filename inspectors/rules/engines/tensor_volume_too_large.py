"""A tensor has more than 2^31 elements, which TensorRT cannot index.

Activations have one row for each token of a step. With no token limit, a step can hold the batch size times the
longest input.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.keys import Key

VOLUME_TOO_LARGE = Message(
    Wording(
        "tensor volume exceeds ", then=r"(?:2147483647|\(2\^31\)-1)(?:, dimensions are (?P<shape>\[[^\]]{1,100}\]))?"
    ),
    "Internal Error (shape calculation overflow",
)

MAX_ELEMENTS = 2**31 - 1


@rule(
    confirmed_by=[VOLUME_TOO_LARGE],
    examples=[
        Example(
            "[TRT] [E] GATHER_0_output_0: tensor volume exceeds 2147483647, dimensions are [num_tokens,4096]",
            expect="A tensor of shape [num_tokens,4096] exceeds TensorRT's volume limit",
        ),
        Example(
            "[TRT] [E] Error Code 4: Internal Error (MATRIX_MULTIPLY_0: tensor volume exceeds (2^31)-1)",
            expect="A tensor exceeds TensorRT's volume limit of 2^31 elements",
        ),
        Example(engine(), expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (2204, 2422)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    facts, shape = subject.facts, subject.field("shape") or ""
    tensor = f"A tensor of shape {shape}" if shape else "A tensor"
    last_dimension = shape.strip("[]").rpartition(",")[2].strip()
    mlp_width = (facts.count(Key.MLP_SIZE) or 0) * 2 // (facts.count(Key.TP) or 1)
    width = max(int(last_dimension) if last_dimension.isdecimal() else 0, mlp_width)
    limit = f"; a row is {width:,} wide, so a step must stay under {MAX_ELEMENTS // width:,} tokens" if width else ""
    yield error(
        title=f"{tensor} exceeds TensorRT's volume limit of 2^31 elements",
        explanation=f"The batch size times the input length gives too many tokens in one step{limit}.",
        fix="Rebuild with --max_num_tokens 16384 or so, with padding removed, or lower --max_batch_size and "
        "--max_input_len. The Python runtime sends a whole batch at once, so give it fewer sequences.",
        evidence=facts.in_effect(Key.MAX_BATCH_SIZE, Key.MAX_INPUT_LEN, Key.MAX_BATCHED_TOKENS),
    )
