"""A request's tensor is not of the data type that the model takes.

Triton converts nothing. On the wire the names have no `TYPE_`, and `TYPE_STRING` is `BYTES`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.infer_requests import matched_inputs, requests_with_models, sent_tensors
from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault
from inspectors.diagnosis.examples.repository import client_error, config, request, sent, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Stage, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import quoted
from inspectors.facts.topics.clients import SentTensor

TYPE_REFUSED = Message(
    Wording(
        " data-type is ",
        pattern=rf"inference input (?:{quoted('tensor')} )?data-type is \\?'(?P<sent>\w+)\\?', (?:but )?model "
        rf"(?:{quoted('model')} )?expects \\?'(?P<expected>\w+)",
    ),
    runtime="triton",
)
TYPE_UNKNOWN = Message(Wording("invalid datatype for input ", then=r"(?P<tensor>[^\s\"']+)"), runtime="triton")
TYPE_NEEDS_BINARY = Message(
    Wording(
        " data via JSON is not supported",
        pattern=r"(?P<sent>\w\w16) data via JSON is not supported(?:.{0,60}for input (?P<tensor>[^\s\"']+))?",
    ),
    runtime="triton",
)
VALUE_OF_OTHER_TYPE = Message(
    Wording(
        ": attempt to access JSON non-",
        pattern=r"Unable to parse (?:'data'|JSON bytes array): attempt to access JSON non-(?P<expected>[a-z-]+) as",
    ),
    runtime="triton",
)
ARRAY_OF_OTHER_TYPE = Message(
    Wording("got unexpected datatype ", then=r"(?P<sent>\w+) from numpy array, expected (?P<expected>\w+)"),
    runtime="triton",
)


def _other_type_than_configured(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for asked, model in requests_with_models(subject):
        for given, wanted in matched_inputs(asked, model):
            expected = (wanted.type or "").removeprefix("TYPE_").replace("STRING", "BYTES")
            if expected and given.has_valid_type and given.type != expected:
                predicted.append(
                    PredictedFault(
                        model.name,
                        given.evidence,
                        wanted.evidence,
                        tensor=given.name,
                        sent=given.type,
                        expected=expected,
                    )
                )
    if fault := ModelFault(subject.symptoms(TYPE_REFUSED), predicted):
        yield fault.error(
            title=f"The request sends {fault.tensor} as {fault['sent']}, but {fault.model} expects {fault['expected']}",
            explanation="Triton does not convert between data types. In an ensemble, the sender is the step before.",
            fix=f"Cast the data and send it with the datatype {fault['expected']}, or correct data_type in "
            "config.pbtxt.",
        )


def _fault_of(given: SentTensor) -> PredictedFault:
    return PredictedFault(None, given.evidence, tensor=given.name, sent=given.type)


def _unknown_type(subject: Subject) -> Iterator[Problem]:
    predicted = [_fault_of(given) for given in sent_tensors(subject) if given.has_invalid_type]
    if fault := ModelFault(subject.symptoms(TYPE_UNKNOWN), predicted):
        title = f"The datatype of {fault.tensor} does not exist"
        if fault["sent"]:
            title = f'The request gives {fault.tensor} the datatype "{fault["sent"]}", which does not exist'
        yield fault.error(
            title=title,
            explanation="A request's names differ from those in config.pbtxt.",
            fix="Write BYTES for text, and names such as FP32, INT64 or BOOL without TYPE_.",
        )


def _half_floats_as_json(subject: Subject) -> Iterator[Problem]:
    predicted = [_fault_of(given) for given in sent_tensors(subject) if given.needs_binary]
    if fault := ModelFault(subject.symptoms(TYPE_NEEDS_BINARY), predicted):
        yield fault.error(
            title=f"{fault['sent']} data cannot be sent as JSON",
            explanation="Triton's HTTP endpoint takes and returns 16-bit floats only in its binary format.",
            fix="Use binary_data=True in tritonclient, or gRPC. Or give the model FP32 inputs and outputs.",
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(config() | request(sent(kind="INT64")), expect="The request sends X as INT64, but ranker expects FP32"),
        Example(request(sent(kind="STRING")), expect='The request gives X the datatype "STRING", which does not exist'),
        Example(request(sent(kind="FP16")), expect="FP16 data cannot be sent as JSON"),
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
        Example(client_error("invalid datatype for input X"), expect="The datatype of X does not exist"),
        Example(config(takes=tensor("X", "STRING")) | request(sent(kind="BYTES")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _other_type_than_configured(subject)
    yield from _unknown_type(subject)
    yield from _half_floats_as_json(subject)
    if fault := ModelFault(subject.symptoms(ARRAY_OF_OTHER_TYPE)):
        yield fault.error(
            title=f"The client fills an input of the datatype {fault['expected']} with an array of {fault['sent']}",
            explanation="The client library does not convert. NumPy makes float64 and int64 unless told otherwise.",
            fix=f"Cast the array with astype() to match {fault['expected']}; text needs dtype=object.",
        )
    if fault := ModelFault(subject.symptoms(VALUE_OF_OTHER_TYPE)):
        yield fault.error(
            title=f"A value in the request is not the JSON {fault['expected']} that its input takes",
            explanation="Triton does not convert, so a quoted number, a fraction for an integer or a null is refused.",
            fix="Write each value as its data_type in config.pbtxt demands, and leave out optional inputs that have "
            "none.",
        )
