"""An input or output of a config is incomplete, or has an impossible shape.

Each needs a name, a data type and dims, unless its backend can read them from the model's file.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import config, refusal, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import ConfigSign
from inspectors.facts.vocabulary import AnySign

TENSOR_INCOMPLETE = Message(
    Wording(
        "must specify 'name'",
        pattern=r"model (?:in|out)put (?:'(?P<tensor>[^']{1,200})' )?must specify '(?P<field>\w+)'",
    ),
    Wording(
        "must specify 'data_type'",
        pattern=r"model (?:in|out)put (?:'(?P<tensor>[^']{1,200})' )?must specify '(?P<field>\w+)'",
    ),
    Wording(
        "must specify 'dims'",
        pattern=r"model (?:in|out)put (?:'(?P<tensor>[^']{1,200})' )?must specify '(?P<field>\w+)'",
    ),
    runtime="triton",
    sign=ConfigSign.TENSOR_INCOMPLETE,
)
DIMENSION_INVALID = Message(
    Wording(
        " must be integer >= 1, or ",
        pattern="(?:model (?:in|out)put (?:'(?P<tensor>[^']{1,200})' )?(?:reshape )?)?dimensions? must be integer >= "
        "1, or ",
    ),
    runtime="triton",
    sign=ConfigSign.DIMENSION_INVALID,
)
RESHAPE_INVALID = Message(
    Wording(
        " for dims and reshape",
        pattern="(?:model (?:in|out)put (?:'(?P<tensor>[^']{1,200})' )?has different [a-z -]{1,40})? for dims and "
        "reshape",
    ),
    runtime="triton",
    sign=ConfigSign.RESHAPE_INVALID,
)
SCALAR_UNBATCHED = Message(
    Wording(
        "cannot have empty reshape for non-batching model",
        pattern="(?:model (?:in|out)put (?:'(?P<tensor>[^']{1,200})' )?)?cannot have empty reshape for non-batching "
        "model",
    ),
    runtime="triton",
    sign=ConfigSign.SCALAR_UNBATCHED,
)
FORMAT_NEEDS_THREE = Message("NHWC/NCHW require 3 dims", runtime="triton", sign=ConfigSign.FORMAT_NEEDS_THREE)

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
    examples=[
        Example(config(takes='{ name: "X" dims: [ 4 ] }'), expect="In the config of ranker, X has no data_type"),
        Example(
            config(takes=tensor("X", dims="0")),
            expect="In the config of ranker, X has a dimension that is neither positive",
        ),
        Example(
            config(takes=tensor("X", extra="reshape { shape: [ 2, 3 ] }")),
            expect="In the config of ranker, X has dims [4]",
        ),
        Example(
            config(takes=tensor("X", dims="1, 3, 8, 8", extra="format: FORMAT_NCHW")),
            expect="An input of ranker has an image format, but not 3 dims",
        ),
        Example(
            refusal("Invalid argument: model input cannot have empty reshape for non-batching model for ranker"),
            expect="In ranker, a tensor is a scalar",
        ),
        Example(config(takes='{ name: "X" }', backend="onnxruntime"), expect=None),
        Example(config(takes=tensor("X", dims="-1, 4", extra="reshape { shape: [ -1, 2, 2 ] }")), expect=None),
        Example(config(takes=tensor("X", dims="1", extra="reshape { shape: [ ] }")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
