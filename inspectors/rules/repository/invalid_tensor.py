"""An input or output of a config is incomplete, or has an impossible shape.

Each needs a name, a data type and dims, unless its backend can read them from the model's file.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import config, refusal, tensor
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

_REFUSED = "Triton checks every tensor, and does not load the model."
_ADVICE: dict[AnySign, Advice] = {
    ConfigSign.TENSOR_INCOMPLETE: Advice(
        "In the config of {model}, {tensor} has no {field}",
        _REFUSED,
        "Give it a name, a data_type and dims. For a scalar, write dims: [ 1 ] with reshape: { shape: [ ] }.",
    ),
    ConfigSign.DIMENSION_INVALID: Advice(
        "In the config of {model}, {tensor} has a dimension that is neither positive nor -1",
        _REFUSED,
        "Write each of its dims as a size of 1 or more, or as -1 for a size that varies.",
        sure=True,
    ),
    ConfigSign.RESHAPE_INVALID: Advice(
        (
            "In the config of {model}, {tensor} has dims {dims}, which cannot be reshaped to {target}",
            "In the config of {model}, the dims and the reshape of {tensor} differ in size",
        ),
        "A reshape must keep the number of elements, and have a -1 wherever the dims do.",
        "Correct the reshape's shape, leaving the batch dimension out of both, or delete the reshape.",
        sure=True,
    ),
    ConfigSign.SCALAR_UNBATCHED: Advice(
        "In {model}, {tensor} is a scalar, which Triton cannot pass to a model that does not batch",
        "With max_batch_size: 0 an empty reshape leaves a tensor with no dimensions.",
        "Give the tensor the shape [1] in the model itself, exporting it again if need be, and use dims: [ 1 ] with "
        "no reshape.",
    ),
    ConfigSign.FORMAT_NEEDS_THREE: Advice(
        "An input of {model} has an image format, but not 3 dims",
        "FORMAT_NCHW and FORMAT_NHWC need exactly the channels, the height and the width, with no batch dimension.",
        "Delete its format line, which only informs clients. Or drop the batch dimension from its dims and set "
        "max_batch_size.",
        sure=True,
    ),
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        config(takes='{ name: "X" dims: [ 4 ] }'),
        config(takes=tensor("X", dims="0")),
        config(takes=tensor("X", extra="reshape { shape: [ 2, 3 ] }")),
        config(takes=tensor("X", dims="1, 3, 8, 8", extra="format: FORMAT_NCHW")),
        refusal("Invalid argument: model input cannot have empty reshape for non-batching model for ranker"),
    ],
    silent=[
        config(takes='{ name: "X" }', backend="onnxruntime"),
        config(takes=tensor("X", dims="-1, 4", extra="reshape { shape: [ -1, 2, 2 ] }")),
        config(takes=tensor("X", dims="1", extra="reshape { shape: [ ] }")),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE)
