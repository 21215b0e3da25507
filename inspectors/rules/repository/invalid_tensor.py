"""An input or output of a config is incomplete, or has an impossible shape.

Each needs a name, a data type and dims, unless its backend can read them from the model's file.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.examples.repository import config, refusal, tensor
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.served import Shape, show_shape
from inspectors.formats.pbtxt import PbtxtField
from inspectors.runtimes.triton import schema
from inspectors.runtimes.triton.model_config import PbtxtConfig

_TENSOR = r"model (?:in|out)put (?:'(?P<tensor>[^']{1,200})' )?"
_REQUIRED_FIELDS = ("name", "data_type", "dims")

TENSOR_INCOMPLETE = Message(
    *(
        Wording(f"must specify '{field}'", pattern=rf"{_TENSOR}must specify '(?P<field>\w+)'")
        for field in _REQUIRED_FIELDS
    ),
    runtime="triton",
)
DIMENSION_INVALID = Message(
    Wording(" must be integer >= 1, or ", pattern=f"(?:{_TENSOR}(?:reshape )?)?dimensions? must be integer >= 1, or "),
    runtime="triton",
)
RESHAPE_INVALID = Message(
    Wording(" for dims and reshape", pattern=f"(?:{_TENSOR}has different [a-z -]{{1,40}})? for dims and reshape"),
    runtime="triton",
)
SCALAR_UNBATCHED = Message(
    Wording(
        "cannot have empty reshape for non-batching model",
        pattern=f"(?:{_TENSOR})?cannot have empty reshape for non-batching model",
    ),
    runtime="triton",
)
FORMAT_NEEDS_THREE = Message("NHWC/NCHW require 3 dims", runtime="triton")


class _TensorEntry:
    """One input or output of a config."""

    def __init__(self, file: PbtxtConfig, node: PbtxtField) -> None:
        self.file, self.node = file, node
        self.dims = schema.shape(node, "dims") or ()
        reshape = node.last("reshape")
        self.reshape = schema.shape(reshape, "shape") if reshape and self.dims else None

    @property
    def has_invalid_dimension(self) -> bool:
        return any(size < 1 and size != -1 for size in (*self.dims, *(self.reshape or ())))

    @property
    def has_invalid_reshape(self) -> bool:
        if self.reshape is None or self.has_invalid_dimension:
            return False
        return _element_counts(self.dims) != _element_counts(self.reshape)

    def fault(self, **fields: str) -> PredictedFault:
        name = self.node.text("name") or f"an {self.node.name}"
        return PredictedFault(self.file.name, self.file.quote(self.node), patch=None, tensor=name, **fields)


def _element_counts(shape: Shape) -> list[int]:
    """The element counts between the variable dimensions, which a reshape has to keep."""
    cuts = [-1, *(index for index, size in enumerate(shape) if size == -1), len(shape)]
    return [prod(shape[start + 1 : end][:64]) for start, end in pairwise(cuts)]


def _incomplete(subject: Subject, entries: list[_TensorEntry]) -> Iterator[Problem]:
    predicted = []
    for entry in entries:
        backend = entry.file.root.text("backend") or entry.file.root.text("platform")
        missing = [field for field in _REQUIRED_FIELDS if not entry.node.last(field)]
        # The other backends fill in what is left out from the model's file.
        if missing and entry.file.whole and backend in ("python", "ensemble", "pytorch_libtorch"):
            predicted.append(entry.fault(field=missing[0]))
    if fault := load_fault(subject, subject.symptoms(TENSOR_INCOMPLETE), predicted):
        yield fault.error(
            title=f"In the config of {fault.model}, {fault.tensor} has no {fault['field']}",
            explanation="Triton checks every tensor, and does not load the model.",
            fix="Give it a name, a data_type and dims. For a scalar, write dims: [ 1 ] with reshape: { shape: [ ] }.",
        )


def _invalid_dimension(subject: Subject, entries: list[_TensorEntry]) -> Iterator[Problem]:
    predicted = [entry.fault() for entry in entries if entry.has_invalid_dimension]
    if fault := load_fault(subject, subject.symptoms(DIMENSION_INVALID), predicted):
        yield fault.error(
            title=f"In the config of {fault.model}, {fault.tensor} has a dimension that is neither positive nor -1",
            explanation="Triton checks every tensor, and does not load the model.",
            fix="Write each of its dims as a size of 1 or more, or as -1 for a size that varies.",
            certainty=CERTAIN,
        )


def _invalid_reshape(subject: Subject, entries: list[_TensorEntry]) -> Iterator[Problem]:
    predicted = [
        entry.fault(dims=show_shape(entry.dims), target=show_shape(entry.reshape or ()))
        for entry in entries
        if entry.has_invalid_reshape
    ]
    if fault := load_fault(subject, subject.symptoms(RESHAPE_INVALID), predicted):
        title = f"In the config of {fault.model}, the dims and the reshape of {fault.tensor} differ in size"
        if fault["dims"]:
            title = (
                f"In the config of {fault.model}, {fault.tensor} has dims {fault['dims']}, which cannot be reshaped to "
                f"{fault['target']}"
            )
        yield fault.error(
            title=title,
            explanation="A reshape must keep the number of elements, and have a -1 wherever the dims do.",
            fix="Correct the reshape's shape, leaving the batch dimension out of both, or delete the reshape.",
            certainty=CERTAIN,
        )


def _unbatched_scalar(subject: Subject, entries: list[_TensorEntry]) -> Iterator[Problem]:
    predicted = []
    for entry in entries:
        is_scalar = entry.reshape == () and set(entry.dims) == {1}
        if is_scalar and entry.file.root.text("backend") == "python" and entry.file.max_batch_size == 0:
            predicted.append(entry.fault())
    if fault := load_fault(subject, subject.symptoms(SCALAR_UNBATCHED), predicted):
        yield fault.error(
            title=f"In {fault.model}, {fault.tensor} is a scalar, which Triton cannot pass to a model that does not "
            "batch",
            explanation="With max_batch_size: 0 an empty reshape leaves a tensor with no dimensions.",
            fix="Give the tensor the shape [1] in the model itself, exporting it again if need be, and use dims: [ 1 ] "
            "with no reshape.",
        )


def _image_without_three_dims(subject: Subject, entries: list[_TensorEntry]) -> Iterator[Problem]:
    images = [entry for entry in entries if entry.node.text("format") in ("FORMAT_NHWC", "FORMAT_NCHW")]
    predicted = [entry.fault() for entry in images if entry.dims and len(entry.dims) != 3]
    if fault := load_fault(subject, subject.symptoms(FORMAT_NEEDS_THREE), predicted):
        yield fault.error(
            title=f"An input of {fault.model} has an image format, but not 3 dims",
            explanation="FORMAT_NCHW and FORMAT_NHWC need exactly the channels, the height and the width, with no "
            "batch dimension.",
            fix="Delete its format line, which only informs clients. Or drop the batch dimension from its dims and set "
            "max_batch_size.",
            certainty=CERTAIN,
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
        Example(config(batch=0, takes=tensor("X", dims="1", extra="reshape { shape: [ ] }")), expect="X is a scalar"),
        Example(
            refusal("Invalid argument: model input has different size for dims and reshape for ranker"),
            expect="differ in size",
        ),
        Example(config(takes='{ name: "X" }', backend="onnxruntime"), expect=None),
        Example(config(takes=tensor("X", dims="-1, 4", extra="reshape { shape: [ -1, 2, 2 ] }")), expect=None),
        Example(config(takes=tensor("X", dims="1", extra="reshape { shape: [ ] }")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    files = subject.records(PbtxtConfig)
    entries = [
        _TensorEntry(file, node) for file in files for side in ("input", "output") for node in file.root.all(side)
    ]
    yield from _incomplete(subject, entries)
    yield from _invalid_dimension(subject, entries)
    yield from _invalid_reshape(subject, entries)
    yield from _unbatched_scalar(subject, entries)
    yield from _image_without_three_dims(subject, entries)
