"""A request's tensor does not have the shape that the model takes, or its data does not fill its shape.

A model with `max_batch_size` above 0 expects a batch dimension before the dims of its config, even for one item.
"""

import re
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from inspectors.diagnosis.context.infer_requests import matched_inputs, requests_with_models, sent_tensors
from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault
from inspectors.diagnosis.examples.repository import client_error, config, request, sent, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Stage, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import dims, quoted
from inspectors.facts.fact import Evidence
from inspectors.facts.served import ServedModel, Shape, fits, show_shape
from inspectors.facts.topics.clients import SentTensor

SHAPE_REFUSED = Message(
    Wording(
        "unexpected shape for input ",
        then=rf"{quoted('tensor')} for model {quoted('model')}\. Expected {dims('expected')}, got {dims('sent')}",
    ),
    Wording(
        "has no shape but model requires batch dimension",
        pattern=rf"input {quoted('tensor')} has no shape but model requires batch dimension for {quoted('model')}",
    ),
    Wording("got unexpected numpy array shape ", then=rf"{dims('sent')}, expected {dims('declared')}"),
    runtime="triton",
)
ELEMENTS_DIFFER = Message(
    "Shape does not match true shape of ",
    Wording("attempt to access JSON non-unsigned-integer", pattern=r"parse 'shape': attempt"),
    Wording("unexpected number of string elements ", then=rf"\d+ for inference input {quoted('tensor')}"),
    Wording("input byte size mismatch for input '", then=r"(?P<tensor>[^'\\]{1,200})\\?'"),
    Wording("unexpected total byte size ", then=rf"\d+ for input {quoted('tensor')}"),
    runtime="triton",
)
BATCHES_DIFFER = Message(
    Wording(
        "batch size does not match other inputs for ",
        pattern=rf"input {quoted('tensor')} batch size does not match other inputs for {quoted('model')}",
    ),
    runtime="triton",
)
BATCH_TOO_LARGE = Message(
    Wording("inference request batch-size must be <= ", then=rf"(?P<maximum>\d+) for {quoted('model')}"),
    runtime="triton",
)


class _SentShape(NamedTuple):
    """An input whose shape is known both from the request and from the config."""

    model: ServedModel
    name: str
    sent: Shape
    expected: Shape
    evidence: tuple[Evidence, Evidence]


def _sent_shapes(subject: Subject) -> Iterator[_SentShape]:
    for asked, model in requests_with_models(subject):
        for given, wanted in matched_inputs(asked, model):
            if given.shape is None or wanted.dims is None or model.max_batch_size is None:
                continue
            expected = (-1, *wanted.dims) if model.max_batch_size else wanted.dims
            yield _SentShape(model, given.name, given.shape, expected, (given.evidence, wanted.evidence))


def _sizes(shown: str) -> Shape:
    return tuple(map(int, re.findall(r"-?\d+", shown)))


def _wrong_shape(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(
            each.model.name,
            *each.evidence,
            tensor=each.name,
            sent=show_shape(each.sent),
            expected=show_shape(each.expected),
        )
        for each in _sent_shapes(subject)
        if not fits(each.expected, each.sent)
    ]
    if not (fault := ModelFault(subject.symptoms(SHAPE_REFUSED), predicted)):
        return
    if fault["expected"]:
        title = (
            f"The request sends {fault.tensor} with the shape {fault['sent']}, but {fault.model} expects "
            f"{fault['expected']}"
        )
    elif fault["declared"]:
        title = f"The client fills an input of the shape {fault['declared']} with an array of the shape {fault['sent']}"
    else:
        title = f"The request sends {fault.tensor} with no shape, but {fault.model} expects a batch dimension"

    given, expected = _sizes(fault["sent"]), _sizes(fault["expected"])
    explanation = "The shape must have the same number of dimensions, and the same size wherever the model's is not -1."
    if expected[:1] == (-1,) and fits(expected[1:], given):
        explanation = (
            "With max_batch_size above 0, every input has a leading batch dimension before the config's dims, even for "
            "one item."
        )
        fix = (
            f"Send the shape {show_shape((1, *given))}: prepend the batch dimension. Or set max_batch_size: 0 in the "
            "config."
        )
    elif expected and given[:1] == (1,) and fits(expected, given[1:]):
        fix = (
            f"Send the shape {show_shape(given[1:])}, with no batch dimension. Or set max_batch_size above 0, if the "
            "model batches."
        )
    elif fault["expected"]:
        fix = f"Reshape or transpose the input to {fault['expected']}, or correct dims in config.pbtxt."
    else:
        fix = "Give the input the array's own shape, with the batch dimension first if the model batches."
    yield fault.error(
        title=title,
        explanation=explanation,
        fix=fix,
    )


def _data_does_not_fill_shape(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for given in sent_tensors(subject):
        is_readable = not given.has_invalid_type and not given.needs_binary
        if is_readable and given.shape and given.elements is not None and given.elements != prod(given.shape):
            predicted.append(
                PredictedFault(
                    None,
                    given.evidence,
                    tensor=given.name,
                    sent=show_shape(given.shape),
                    elements=f"{given.elements:,}",
                )
            )
    if fault := ModelFault(subject.symptoms(ELEMENTS_DIFFER), predicted):
        title = "The data of a request's tensor does not match its shape"
        if fault["elements"]:
            title = f"The request gives {fault.tensor} the shape {fault['sent']}, but {fault['elements']} values"
        yield fault.error(
            title=title,
            explanation="The number of values must be the product of the shape. The generate endpoint has to guess "
            "each shape, and cannot for a list that goes to an input of several dimensions.",
            fix="Send to /infer with each input's real shape, batch dimension first and no -1, and its datatype. On "
            "/generate, send single values.",
        )


def _batch_sizes_differ(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for asked, model in requests_with_models(subject):
        by_batch_size: dict[int, SentTensor] = {}
        for given, wanted in matched_inputs(asked, model):
            if model.max_batch_size and given.shape and wanted.dims and len(given.shape) > len(wanted.dims):
                by_batch_size.setdefault(given.shape[0], given)
        if len(by_batch_size) > 1:
            second = list(by_batch_size.values())[1]
            predicted.append(PredictedFault(model.name, second.evidence, tensor=second.name))
    if fault := ModelFault(subject.symptoms(BATCHES_DIFFER), predicted):
        yield fault.error(
            title=f"The first dimension of {fault.tensor} differs from that of the other inputs of {fault.model}",
            explanation="With max_batch_size above 0, Triton reads every input's first dimension as the batch size.",
            fix="Give every input the same leading batch dimension, such as [1, n], in the client or in the step that "
            "makes it. If that dimension is not a batch, set max_batch_size: 0.",
        )


def _batch_too_large(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for each in _sent_shapes(subject):
        maximum = each.model.max_batch_size or 0
        if fits(each.expected, each.sent) and 0 < maximum < each.sent[0]:
            predicted.append(PredictedFault(each.model.name, *each.evidence, size=each.sent[0], maximum=maximum))
    if fault := ModelFault(subject.symptoms(BATCH_TOO_LARGE), predicted):
        title = f"The request's batch is larger than the max_batch_size of {fault.model}, which is {fault['maximum']}"
        if fault["size"]:
            title = (
                f"The request has a batch of {fault['size']}, but {fault.model} has max_batch_size {fault['maximum']}"
            )
        yield fault.error(
            title=title,
            explanation="Triton reads the first dimension of each input as the batch size, and does not split a "
            "request.",
            fix=f"Send batches of at most {fault['maximum']}, or raise max_batch_size. If that dimension is not a "
            "batch, prepend a batch dimension of 1.",
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            config() | request(sent(shape="4")),
            expect="The request sends X with the shape [4], but ranker expects [-1, 4]",
        ),
        Example(
            config(batch=0) | request(sent()),
            expect="The request sends X with the shape [1, 4], but ranker expects [4]",
        ),
        Example(config() | request(sent(values=3)), expect="The request gives X the shape [1, 4], but 3 values"),
        Example(
            config(batch=1) | request(sent(shape="2, 4", values=8)),
            expect="The request has a batch of 2, but ranker has max_batch_size 1",
        ),
        Example(
            client_error("unexpected shape for input 'X' for model 'ranker'. Expected [-1,3,8,8], got [1,8,8,3]"),
            expect="The request sends X with the shape [1,8,8,3]",
        ),
        Example(
            client_error("inference request batch-size must be <= 8 for 'ranker'"),
            expect="The request's batch is larger than the max_batch_size of ranker",
        ),
        Example(
            "{\"error\":\"in ensemble 'chain', input 'X' batch size does not match other inputs for 'ranker'\"}",
            expect="The first dimension of X differs from that of the other inputs of",
        ),
        Example(
            client_error("got unexpected numpy array shape [4], expected [1, 4]"),
            expect="with an array of the shape [4]",
        ),
        Example(
            client_error("input 'X' has no shape but model requires batch dimension for 'ranker'"),
            expect="sends X with no shape",
        ),
        Example(
            client_error("input byte size mismatch for input 'X' for model 'ranker'. Expected 16, got 12"),
            expect="does not match its shape",
        ),
        Example(
            config(takes=f"{tensor('X')}, {tensor('Z')}") | request(sent(), sent("Z", shape="2, 4", values=8)),
            expect="The first dimension of Z differs",
        ),
        Example(config() | request(sent()), expect=None),
        Example(config() | request(sent(shape="4"), model="other"), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/613"],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _wrong_shape(subject)
    yield from _data_does_not_fill_shape(subject)
    yield from _batch_sizes_differ(subject)
    yield from _batch_too_large(subject)
