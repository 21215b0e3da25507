"""What Triton demands of an ensemble: that its tensors connect, and that they suit the models of its steps."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.served import EnsembleStep, ServedModel, Shape, Tensor, fits, show_shape
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign
from inspectors.runtimes.topic import foretold

MAX_STEPS = 200


class _End(NamedTuple):
    """One model's view of an ensemble tensor."""

    model: ServedModel
    tensor: Tensor
    dims: Shape | None

    @property
    def shapes(self) -> list[Shape]:
        """With the batch dimension. Where a backend may yet choose the batch size, there are two."""
        size = self.model.max_batch_size
        open_ended = size is None and (self.model.batch_evidence or not self.model.steps)
        batches = [(-1,), ()] if open_ended else [(-1,) if size else ()]
        return [(*batch, *self.dims) for batch in batches] if self.dims is not None else []


def ensemble_faults(ensemble: ServedModel, models: Mapping[str, ServedModel]) -> Iterator[Symptom]:
    if len(ensemble.steps) > MAX_STEPS:
        return
    complete = ensemble.whole and ensemble.takes and ensemble.gives
    if complete and all(step.inputs and step.outputs for step in ensemble.steps):
        yield from _wiring(ensemble)
    if loop := _path_back(ensemble, models):
        yield _fault(EnsembleSign.CONTAINS_ITSELF, ensemble, loop.evidence, step=loop.model)
        return
    ends = {
        tensor.name: _End(ensemble, tensor, tensor.dims if tensor.reshape is None else tensor.reshape)
        for tensor in (*ensemble.gives, *ensemble.takes)
    }
    for step in ensemble.steps:
        if (model := models.get(step.model)) and model.whole:
            yield from _batch(ensemble, model)
            yield from _names(ensemble, step, model)
            yield from _agreement(ensemble, step, model, ends)
    yield from _streams(ensemble, models)


def is_decoupled(model: ServedModel, models: Mapping[str, ServedModel]) -> bool:
    """An ensemble is decoupled when one of its steps is."""
    return bool(model.decoupled) or any(models[step.model].decoupled for step in model.steps if step.model in models)


def _fault(sign: AnySign, ensemble: ServedModel, evidence: Evidence, **details: str) -> Symptom:
    return foretold(sign, evidence, model=ensemble.name or "", **details)


def _in_order(ensemble: ServedModel) -> list[EnsembleStep]:
    """The steps that can run, each after those that feed it."""
    ready, waiting, done = set(ensemble.inputs), list(ensemble.steps), []
    while step := next((each for each in waiting if all(link.wire in ready for link in each.inputs)), None):
        waiting.remove(step)
        done.append(step)
        ready |= {link.wire for link in step.outputs}
    return done


def _wiring(ensemble: ServedModel) -> Iterator[Symptom]:
    read = {link.wire: link for step in ensemble.steps for link in step.inputs}
    written = {}
    for link in (link for step in ensemble.steps for link in step.outputs):
        if link.wire in written:
            yield _fault(EnsembleSign.TENSOR_WRITTEN_TWICE, ensemble, link.evidence, tensor=link.wire)
        written[link.wire] = link
    if unwritten := [link for wire, link in read.items() if wire not in written and wire not in ensemble.inputs]:
        yield from (_fault(EnsembleSign.TENSOR_UNWRITTEN, ensemble, at.evidence, tensor=at.wire) for at in unwritten)
        return
    running = _in_order(ensemble)
    if stuck := [step for step in ensemble.steps if step not in running]:
        yield _fault(EnsembleSign.LOOP, ensemble, stuck[0].evidence, step=stuck[0].model)
    for sign, tensors in ((EnsembleSign.INPUT_UNUSED, ensemble.takes), (EnsembleSign.OUTPUT_UNWRITTEN, ensemble.gives)):
        for tensor in tensors:
            if tensor.name not in read and tensor.name not in written:
                yield _fault(sign, ensemble, tensor.evidence, tensor=tensor.name)
    for wire, link in written.items():
        if wire not in read and wire not in ensemble.outputs:
            yield _fault(EnsembleSign.TENSOR_UNUSED, ensemble, link.evidence, tensor=wire)


def _path_back(ensemble: ServedModel, models: Mapping[str, ServedModel]) -> EnsembleStep | None:
    """The step through which it comes to contain itself."""
    pending, seen = [(step, step.model) for step in ensemble.steps], set()
    while pending:
        first, name = pending.pop()
        if models.get(name) is ensemble:
            return first
        if name in models and name not in seen:
            seen.add(name)
            pending += [(first, step.model) for step in models[name].steps]
    return None


def _batch(ensemble: ServedModel, model: ServedModel) -> Iterator[Symptom]:
    size, most = ensemble.max_batch_size or 0, model.max_batch_size or 0
    if 0 < most < size and ensemble.batch_evidence and model.batch_evidence:
        details = {"step": model.name or "", "size": str(size), "most": str(most)}
        for evidence in (ensemble.batch_evidence, model.batch_evidence):
            yield _fault(EnsembleSign.BATCH_ABOVE_STEP, ensemble, evidence, **details)


def _names(ensemble: ServedModel, step: EnsembleStep, model: ServedModel) -> Iterator[Symptom]:
    """A backend may add the tensors that a config leaves out, from the model's file."""
    missing = [
        _fault(Sign.ENSEMBLE_TENSOR_MISSING, ensemble, link.evidence, step=step.model, side=side, tensor=link.tensor)
        for side, links, names in (("input", step.inputs, model.inputs), ("output", step.outputs, model.outputs))
        for link in links
        if names and link.tensor not in names
    ]
    yield from missing
    mapped = {link.tensor for link in step.inputs}
    for tensor in model.takes if ensemble.whole and mapped and not missing else ():
        if not tensor.optional and tensor.name not in mapped:
            yield _fault(EnsembleSign.INPUT_UNMAPPED, ensemble, tensor.evidence, step=step.model, tensor=tensor.name)


def _agreement(
    ensemble: ServedModel, step: EnsembleStep, model: ServedModel, ends: dict[str, _End]
) -> Iterator[Symptom]:
    """Triton compares each use of a tensor with the first."""
    for links, tensors in ((step.inputs, model.takes), (step.outputs, model.gives)):
        by_name = {tensor.name: tensor for tensor in tensors}
        for link in (link for link in links if link.tensor in by_name):
            own = _End(model, by_name[link.tensor], by_name[link.tensor].dims)
            first = ends.setdefault(link.wire, own)
            if first.tensor.type and own.tensor.type and first.tensor.type != own.tensor.type:
                sign, one, other = EnsembleSign.TYPES_DIFFER, first.tensor.type, own.tensor.type
            elif (
                first.dims is None
                or own.dims is None
                or fits(first.dims, own.dims)
                or any(fits(a, b) for a in first.shapes for b in own.shapes)
            ):
                continue
            else:
                sign, one, other = EnsembleSign.SHAPES_DIFFER, show_shape(first.shapes[-1]), show_shape(own.shapes[-1])
            details = {"tensor": link.wire, "one": one, "other": other, "first": first.model.name or "the ensemble"}
            for end in (first, own):
                yield _fault(sign, ensemble, end.tensor.evidence, second=step.model, **details)


def _streams(ensemble: ServedModel, models: Mapping[str, ServedModel]) -> Iterator[Symptom]:
    """Each decoupled step begins a stream. No step may take from two, and nor may the ensemble's outputs."""
    if not all(step.model in models and models[step.model].decoupled is not None for step in ensemble.steps):
        return
    streams = dict.fromkeys(ensemble.inputs, 0)
    for number, step in enumerate(_in_order(ensemble), 1):
        sources = {streams[link.wire] for link in step.inputs}
        if len(sources) > 1:
            yield _fault(EnsembleSign.STREAMS_MIXED, ensemble, step.evidence, step=step.model)
            return
        own = number if is_decoupled(models[step.model], models) else min(sources, default=0)
        streams |= {link.wire: own for link in step.outputs}
    if len({streams[name] for name in ensemble.outputs if name in streams}) > 1:
        yield _fault(EnsembleSign.STREAMS_MIXED, ensemble, ensemble.gives[0].evidence, step=ensemble.name or "")
