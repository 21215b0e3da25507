"""The dims in a config do not match a tensor's shape in the model's own file.

With `max_batch_size` above 0, Triton puts a batch dimension of -1 before the dims, and the model's first dimension must
vary.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import ModelFault
from inspectors.diagnosis.examples.repository import client_error, refusal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import dims

SHAPE_DIFFERS = Message(
    Wording(
        "the model expects ",
        pattern=r"(?:(?:model '(?P<model>[^']{1,200}?)(?:_\d+_\d+|_\d+_gpu\d+|_0)?', )?"
        r"tensor '(?P<tensor>[^']{1,200})': )?"
        rf"the model expects \d+ dimensions \(shape {dims('real')}\)"
        r"(?: +but the model configuration specifies \d+ dimensions "
        rf"\((?P<batched>an initial)?[^\[]{{1,200}}{dims('given')})?",
    ),
    runtime="triton",
)

_BATCH_ADDED = "With max_batch_size above 0, Triton adds the batch dimension, -1, before the dims"
_SCALAR = "[ 1 ] with reshape: { shape: [ ] }"


def _as_dims(sizes: list[str]) -> str:
    return f"[ {', '.join(sizes)} ]"


def _shape_error(real: str) -> str:
    return refusal(
        f"Invalid argument: model 'ranker', tensor 'X': the model expects 2 dimensions (shape [{real}]) but the model "
        "configuration specifies 3 dimensions (an initial batch dimension because max_batch_size > 0 followed by the "
        "explicit tensor shape, making complete shape [-1,1,4])"
    )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(_shape_error("-1,4"), expect="ranker has the shape [-1,4] for X, but its config makes it [-1,1,4]"),
        Example(
            _shape_error("1,4").replace(" but", "  but"),
            expect="ranker has the shape [1,4] for X, but its config makes it [-1,1,4]",
        ),
        Example(_shape_error("-1"), expect="Set dims: [ 1 ] with reshape"),
        Example(_shape_error(""), expect="It is a scalar"),
        Example(
            refusal(
                "Invalid argument: model 'ranker', tensor 'X': the model expects 2 dimensions (shape [1,4]) but the "
                "model configuration specifies 1 dimensions (shape [4])"
            ),
            expect="Set dims: [ 1, 4 ] for X",
        ),
        Example(
            client_error("unexpected shape for input 'X' for model 'ranker'. Expected [-1,4], got [4]"), expect=None
        ),
    ],
    sources=["https://github.com/triton-inference-server/server/issues/4194"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (fault := ModelFault(subject.symptoms(SHAPE_DIFFERS))):
        return
    name, real = fault["tensor"] or "one tensor", fault["real"]  # a report often quotes the shapes alone
    sizes = re.findall(r"-?\d+", real)
    explanation = "The dims in config.pbtxt must be the model's own, with -1 only where the model's size varies."
    if not sizes:
        fix = f"It is a scalar: set dims: {_SCALAR}, or export it again with the shape [1]."
    elif not fault["batched"]:
        fix = f"Set dims: {_as_dims(sizes)} for {name} in config.pbtxt."
    elif sizes[0] == "-1":
        explanation = f"{_BATCH_ADDED}."
        inner = _as_dims(sizes[1:]) if len(sizes) > 1 else _SCALAR
        fix = f"Set dims: {inner} for {name}, without the batch dimension. Or set max_batch_size: 0 and dims: {real}."
    else:
        explanation = f"{_BATCH_ADDED}, but the model's first dimension is fixed."
        fix = (
            f"Set max_batch_size: 0 and dims: {_as_dims(sizes)} for {name}, with whole shapes for the others too. To "
            "batch, export the model again with a dynamic first axis."
        )
    mismatch = f"but its config makes it {fault['given']}" if fault["given"] else "which its config does not match"
    yield fault.error(
        title=f"{fault['model'] or 'The model'} has the shape {real} for {name}, {mismatch}",
        explanation=explanation,
        fix=fix,
    )
