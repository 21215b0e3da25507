"""A request's tensor does not have the shape that the model takes, or its data does not fill its shape.

A model with `max_batch_size` above 0 expects a batch dimension before the dims of its config, even for one item.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, Details, advise
from inspectors.diagnosis.examples.repository import client_error, config, request, sent
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.served import fits, show_shape
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.vocabulary import AnySign

SHAPE_REFUSED = Message(
    Wording(
        "unexpected shape for input ",
        then=r"\\?'(?P<tensor>[^'\\]{1,200})\\?' for model \\?'(?P<model>[^'\\]{1,200})\\?'\. Expected "
        r"(?P<expected>\[[-\d, ]{0,200}\]), got (?P<sent>\[[-\d, ]{0,200}\])",
    ),
    Wording(
        "has no shape but model requires batch dimension",
        pattern=r"input '(?P<tensor>[^'\\]{1,200})\\?' has no shape but model requires batch dimension for "
        r"'(?P<model>[^'\\]{1,200})\\?'",
    ),
    Wording(
        "got unexpected numpy array shape ",
        then=r"(?P<sent>\[[-\d, ]{0,200}\]), expected (?P<declared>\[[-\d, ]{0,200}\])",
    ),
    runtime="triton",
    sign=ClientSign.SHAPE_REFUSED,
)
ELEMENTS_DIFFER = Message(
    "Shape does not match true shape of ",
    Wording("attempt to access JSON non-unsigned-integer", pattern="parse 'shape': attempt"),
    Wording("unexpected number of string elements ", then=r"\d+ for inference input '(?P<tensor>[^'\\]{1,200})\\?'"),
    Wording("input byte size mismatch for input '", then=r"(?P<tensor>[^'\\]{1,200})\\?'"),
    Wording("unexpected total byte size ", then=r"\d+ for input '(?P<tensor>[^'\\]{1,200})\\?'"),
    runtime="triton",
    sign=ClientSign.ELEMENTS_DIFFER,
)
BATCHES_DIFFER = Message(
    Wording(
        "batch size does not match other inputs for ",
        pattern=r"input \\?'(?P<tensor>[^'\\]{1,200})\\?' batch size does not match other inputs for "
        r"\\?'(?P<model>[^'\\]{1,200})\\?'",
    ),
    runtime="triton",
    sign=ClientSign.BATCHES_DIFFER,
)
BATCH_TOO_LARGE = Message(
    Wording("inference request batch-size must be <= ", then=r"(?P<most>\d+) for \\?'(?P<model>[^'\\]{1,200})\\?'"),
    runtime="triton",
    sign=ClientSign.BATCH_TOO_LARGE,
)

_ADVICE: dict[AnySign, Advice] = {
    ClientSign.SHAPE_REFUSED: Advice(
        (
            "The request sends {tensor} with the shape {sent}, but {model} expects {expected}",
            "The client fills an input of the shape {declared} with an array of the shape {sent}",
            "The request sends {tensor} with no shape, but {model} expects a batch dimension",
        ),
        (
            "With max_batch_size above 0, every input has a leading batch dimension before the config's dims{batch}",
            "The shape must have the same number of dimensions, and the same size wherever the model's is not -1.",
        ),
        (
            "Send the shape {prepended}: prepend the batch dimension. Or set max_batch_size: 0 in the config.",
            "Send the shape {stripped}, with no batch dimension. Or set max_batch_size above 0, if the model batches.",
            "Reshape or transpose the input to {expected}, or correct dims in config.pbtxt.",
            "Give the input the array's own shape, with the batch dimension first if the model batches.",
        ),
    ),
    ClientSign.ELEMENTS_DIFFER: Advice(
        (
            "The request gives {tensor} the shape {sent}, but {elements} values",
            "The data of a request's tensor does not match its shape",
        ),
        "The number of values must be the product of the shape. The generate endpoint has to guess each shape, and "
        "cannot for a list that goes to an input of several dimensions.",
        "Send to /infer with each input's real shape, batch dimension first and no -1, and its datatype. On "
        "/generate, send single values.",
    ),
    ClientSign.BATCHES_DIFFER: Advice(
        "The first dimension of {tensor} differs from that of the other inputs of {model}",
        "With max_batch_size above 0, Triton reads every input's first dimension as the batch size.",
        "Give every input the same leading batch dimension, such as [1, n], in the client or in the step that makes "
        "it. If that dimension is no batch, set max_batch_size: 0.",
    ),
    ClientSign.BATCH_TOO_LARGE: Advice(
        (
            "The request has a batch of {size}, but {model} has max_batch_size {most}",
            "The request's batch is larger than the max_batch_size of {model}, which is {most}",
        ),
        "Triton reads the first dimension of each input as the batch size, and does not split a request.",
        "Send at most {most} items at once, or raise max_batch_size. If that dimension is no batch, prepend a batch "
        "dimension of 1.",
    ),
}


def _batch(details: Details) -> Details:
    """The shape to send, where only the batch dimension is wrong."""
    given, wanted = (tuple(map(int, re.findall(r"-?\d+", details.get(name, "")))) for name in ("sent", "expected"))
    if wanted[:1] == (-1,) and fits(wanted[1:], given):
        return {"batch": ", even for one item.", "prepended": show_shape((1, *given))}
    return {"stripped": show_shape(given[1:])} if wanted and given[:1] == (1,) and fits(wanted, given[1:]) else {}


@rule(
    Scope.DEPLOYMENT,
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
        Example(config() | request(sent()), expect=None),
        Example(config() | request(sent(shape="4"), model="other"), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/613"],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, _batch, at_load=False)
