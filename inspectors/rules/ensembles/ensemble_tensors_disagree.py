"""The two ends of an ensemble tensor differ in data type or shape.

An ensemble converts nothing. Shapes are compared with and without the batch dimension, and -1 matches any size.
"""

from collections.abc import Iterator
from typing import NamedTuple

from inspectors.diagnosis.context.ensembles import ensembles, steps_with_models
from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare, dims
from inspectors.facts.served import ServedModel, Shape, Tensor, fits, show_shape

_ABOUT_TENSOR = rf"(?:in ensemble {bare('model')}, )?ensemble tensor {bare('tensor')}"
TYPES_DIFFER = Message(
    Wording(
        ": inconsistent data type: ",
        pattern=rf"{_ABOUT_TENSOR}: inconsistent data type: (?P<one>\w+) is inferred from model {bare('first')} "
        rf"while (?P<other>\w+) is inferred from model {bare('second')}",
    ),
    runtime="triton",
)
SHAPES_DIFFER = Message(
    Wording(
        ": inconsistent shape: ",
        pattern=rf"{_ABOUT_TENSOR}: inconsistent shape: {dims('one')} is inferred from model {bare('first')} "
        rf"while {dims('other')} is inferred from model {bare('second')}",
    ),
    runtime="triton",
)


class _TensorUse(NamedTuple):
    """One model's view of an ensemble tensor."""

    model_name: str
    model: ServedModel
    tensor: Tensor
    dims: Shape | None

    @property
    def shapes(self) -> list[Shape]:
        """With the batch dimension. Where a backend may yet choose the batch size, there are two."""
        if self.dims is None:
            return []
        size = self.model.max_batch_size
        if size is None and (self.model.batch_evidence or not self.model.steps):
            return [(-1, *self.dims), self.dims]
        return [(-1, *self.dims)] if size else [self.dims]


class _TensorPair(NamedTuple):
    ensemble: str | None
    wire: str
    first: _TensorUse
    second: _TensorUse

    @property
    def types_differ(self) -> bool:
        one, other = self.first.tensor.type, self.second.tensor.type
        return bool(one and other) and one != other

    @property
    def shapes_differ(self) -> bool:
        if self.first.dims is None or self.second.dims is None or fits(self.first.dims, self.second.dims):
            return False
        return not any(fits(one, other) for one in self.first.shapes for other in self.second.shapes)

    def fault(self, one: str | None, other: str | None) -> PredictedFault:
        return PredictedFault(
            self.ensemble,
            self.first.tensor.evidence,
            self.second.tensor.evidence,
            tensor=self.wire,
            first=self.first.model_name,
            one=one,
            second=self.second.model_name,
            other=other,
        )


def _own_tensors(chain: ServedModel) -> dict[str, _TensorUse]:
    name = chain.name or "the ensemble"
    return {
        each.name: _TensorUse(name, chain, each, each.dims if each.reshape is None else each.reshape)
        for each in (*chain.gives, *chain.takes)
    }


def _pairs(subject: Subject) -> Iterator[_TensorPair]:
    """Triton compares each use of a tensor with the first."""
    first_uses = {chain.evidence: _own_tensors(chain) for chain in ensembles(subject)}
    for chain, each, model in steps_with_models(subject):
        for links, tensors in ((each.inputs, model.takes), (each.outputs, model.gives)):
            by_name = {own.name: own for own in tensors}
            for link in links:
                if own := by_name.get(link.tensor):
                    use = _TensorUse(each.model, model, own, own.dims)
                    first = first_uses[chain.evidence].setdefault(link.wire, use)
                    yield _TensorPair(chain.name, link.wire, first, use)


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
    types, shapes = [], []
    for pair in _pairs(subject):
        if pair.types_differ:
            types.append(pair.fault(pair.first.tensor.type, pair.second.tensor.type))
        elif pair.shapes_differ:
            shapes.append(pair.fault(show_shape(pair.first.shapes[-1]), show_shape(pair.second.shapes[-1])))
    if fault := load_fault(subject, subject.symptoms(TYPES_DIFFER), types):
        yield fault.error(
            title=f"In the {fault.ensemble}, {fault.tensor} is {fault['one']} in {fault['first']} but {fault['other']} "
            f"in {fault['second']}",
            explanation="An ensemble converts nothing, so Triton refuses it for an inconsistent data type.",
            fix="Set the same data_type in both config.pbtxt files, the one that the model's file or engine really "
            "uses, and make any Python step return it.",
        )
    if fault := load_fault(subject, subject.symptoms(SHAPES_DIFFER), shapes):
        yield fault.error(
            title=f"In the {fault.ensemble}, {fault.tensor} has the shape {fault['one']} in {fault['first']} but "
            f"{fault['other']} in {fault['second']}",
            explanation="Triton refuses it for an inconsistent shape. A model with max_batch_size above 0 has a batch "
            "dimension of -1 before its dims.",
            fix="Make the dims agree in both config.pbtxt files, with -1 where a size varies, and write the batch "
            "dimension only where max_batch_size is 0.",
        )
