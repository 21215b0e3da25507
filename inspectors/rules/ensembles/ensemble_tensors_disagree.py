"""The two ends of an ensemble tensor differ in data type or shape.

An ensemble converts nothing. Shapes are compared with and without the batch dimension, and -1 matches any size.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

TYPES_DIFFER = Message(
    Wording(
        ": inconsistent data type: ",
        pattern=r"""(?:in ensemble (?P<model>[^\s',\"]{1,200}), )?ensemble tensor (?P<tensor>[^\s',\"]{1,200}): inconsistent data type: (?P<one>\w+) is inferred from model (?P<first>[^\s',\"]{1,200}) while (?P<other>\w+) is inferred from model (?P<second>[^\s',\"]{1,200})""",
    ),
    runtime="triton",
    sign=EnsembleSign.TYPES_DIFFER,
)
SHAPES_DIFFER = Message(
    Wording(
        ": inconsistent shape: ",
        pattern=r"""(?:in ensemble (?P<model>[^\s',\"]{1,200}), )?ensemble tensor (?P<tensor>[^\s',\"]{1,200}): inconsistent shape: (?P<one>\[[-\d, ]{0,200}\]) is inferred from model (?P<first>[^\s',\"]{1,200}) while (?P<other>\[[-\d, ]{0,200}\]) is inferred from model (?P<second>[^\s',\"]{1,200})""",
    ),
    runtime="triton",
    sign=EnsembleSign.SHAPES_DIFFER,
)

_ADVICE: dict[AnySign, Advice] = {
    EnsembleSign.TYPES_DIFFER: Advice(
        "In the ensemble {model}, {tensor} is {one} in {first} but {other} in {second}",
        "An ensemble converts nothing, so Triton refuses it for an inconsistent data type.",
        "Set the same data_type in both config.pbtxt files, the one that the model's file or engine really uses, and "
        "make any Python step return it.",
    ),
    EnsembleSign.SHAPES_DIFFER: Advice(
        "In the ensemble {model}, {tensor} has the shape {one} in {first} but {other} in {second}",
        "Triton refuses it for an inconsistent shape. A model with max_batch_size above 0 has a batch dimension of -1 "
        "before its dims.",
        "Make the dims agree in both config.pbtxt files, with -1 where a size varies, and write the batch dimension "
        "only where max_batch_size is 0.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            ensemble() | config(takes=tensor("X", "FP16")),
            expect="In the ensemble chain, in is TYPE_FP32 in chain but TYPE_FP16 in",
        ),
        Example(
            ensemble() | config(gives=tensor("Y", dims="2, 4")),
            expect="In the ensemble chain, out has the shape [-1, 4] in chain but [-1, 2",
        ),
        Example(
            triton_log(
                "in ensemble chain, ensemble tensor out: inconsistent shape: [-1,4] is inferred from model chain while "
                "[-1,2,4] is inferred from model ranker"
            ),
            expect="In the ensemble chain, out has the shape [-1,4] in chain but [-1,2,4]",
        ),
        Example(ensemble() | config(gives=tensor("Y", dims="-1")), expect=None),
        Example(ensemble() | config(batch=0, gives=tensor("Y", dims="1, 4")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
