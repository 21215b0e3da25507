"""A request's tensor is not of the data type that the model takes.

Triton converts nothing. On the wire the names have no `TYPE_`, and `TYPE_STRING` is `BYTES`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error, config, request, sent, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.vocabulary import AnySign

TYPE_REFUSED = Message(
    Wording(
        " data-type is ",
        pattern=r"inference input (?:\\?'(?P<tensor>[^'\\]{1,200})\\?' )?data-type is \\?'(?P<sent>\w+)\\?', (?:but "
        r")?model (?:\\?'(?P<model>[^'\\]{1,200})\\?' )?expects \\?'(?P<expected>\w+)",
    ),
    runtime="triton",
    sign=ClientSign.TYPE_REFUSED,
)
TYPE_UNKNOWN = Message(
    Wording("invalid datatype for input ", then=r"""(?P<tensor>[^\s\"']+)"""),
    runtime="triton",
    sign=ClientSign.TYPE_UNKNOWN,
)
TYPE_NEEDS_BINARY = Message(
    Wording(
        " data via JSON is not supported",
        pattern=r"""(?P<sent>\w\w16) data via JSON is not supported(?:.{0,60}for input (?P<tensor>[^\s\"']+))?""",
    ),
    runtime="triton",
    sign=ClientSign.TYPE_NEEDS_BINARY,
)
VALUE_OF_OTHER_TYPE = Message(
    Wording(
        ": attempt to access JSON non-",
        pattern="Unable to parse (?:'data'|JSON bytes array): attempt to access JSON non-(?P<expected>[a-z-]+) as",
    ),
    runtime="triton",
)
ARRAY_OF_OTHER_TYPE = Message(
    Wording("got unexpected datatype ", then=r"(?P<sent>\w+) from numpy array, expected (?P<expected>\w+)"),
    runtime="triton",
)

_ADVICE: dict[AnySign, Advice] = {
    ClientSign.TYPE_REFUSED: Advice(
        "The request sends {tensor} as {sent}, but {model} expects {expected}",
        "Triton does not convert between data types. In an ensemble, the sender is the step before.",
        "Cast the data and send it with the datatype {expected}, or correct data_type in config.pbtxt.",
    ),
    ARRAY_OF_OTHER_TYPE: Advice(
        "The client fills an input of the datatype {expected} with an array of {sent}",
        "The client library does not convert. NumPy makes float64 and int64 unless told otherwise.",
        "Cast the array with astype() to match {expected}; text needs dtype=object.",
    ),
    ClientSign.TYPE_UNKNOWN: Advice(
        (
            'The request gives {tensor} the datatype "{sent}", which does not exist',
            "The datatype of {tensor} does not exist",
        ),
        "A request's names differ from those in config.pbtxt.",
        "Write BYTES for text, and names such as FP32, INT64 or BOOL without TYPE_.",
    ),
    ClientSign.TYPE_NEEDS_BINARY: Advice(
        "{sent} data cannot travel as JSON",
        "Triton's HTTP endpoint takes and returns 16-bit floats only in its binary format.",
        "Use binary_data=True in tritonclient, or gRPC. Or give the model FP32 inputs and outputs.",
    ),
    VALUE_OF_OTHER_TYPE: Advice(
        "A value in the request is not the JSON {expected} that its input takes",
        "Triton does not convert, so a quoted number, a fraction for an integer or a null is refused.",
        "Write each value as its data_type in config.pbtxt demands, and leave out optional inputs that have none.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(config() | request(sent(kind="INT64")), expect="The request sends X as INT64, but ranker expects FP32"),
        Example(request(sent(kind="STRING")), expect='The request gives X the datatype "STRING", which does not exist'),
        Example(request(sent(kind="FP16")), expect="FP16 data cannot travel as JSON"),
        Example(
            client_error("inference input 'X' data-type is 'FP64', but model 'ranker' expects 'FP32'"),
            expect="The request sends X as FP64, but ranker expects FP32",
        ),
        Example(
            client_error("got unexpected datatype FP64 from numpy array, expected FP32"),
            expect="The client fills an input of the datatype FP32 with an array of FP64",
        ),
        Example(
            '{"error":"Unable to parse \'data\': attempt to access JSON non-signed-integer as signed-integer"}',
            expect="A value in the request is not the JSON signed-integer that its input",
        ),
        Example(config(takes=tensor("X", "STRING")) | request(sent(kind="BYTES")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, at_load=False)
