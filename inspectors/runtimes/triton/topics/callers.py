"""Triton: load testers and other callers that are refused before a model runs, or feed it nonsense."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.topics.clients import ClientSign
from inspectors.runtimes.common.restrictions import Restriction, topic_of

Row = Restriction[Setup]

_ROWS = (
    Row(
        ClientSign.LOAD_TEST_INPUTS,
        "perf_analyzer does not know what shape to send for {tensor}",
        "The config has -1 among that input's dims.",
        "Add --shape {tensor}:SIZES, without the batch dimension, for each such input. In Model Analyzer it goes under "
        "perf_analyzer_flags.",
        "input {tensor:word} contains dynamic shape, provide shapes",
    ),
    Row(
        ClientSign.LOAD_TEST_INPUTS,
        "perf_analyzer's input file has values of another type than the input's {kind}",
        "Each input's content must be a flat list of the type that the config gives it.",
        "Correct the values in the --input-data file: whole numbers for an integer input, and text for TYPE_STRING.",
        "manager: unable to find {kind:word} data in json",
    ),
    Row(
        ClientSign.LOAD_TEST_INPUTS,
        "An input holds the index {index}, which is outside the model's table",
        "Token ids must be below the vocabulary's size. perf_analyzer sends random numbers unless it is told "
        "otherwise, and a client with another tokenizer or integer type does the same.",
        "Give perf_analyzer --input-data zero, or a file of real inputs. In a client, use the model's own tokenizer.",
        "onnx runtime error {}: {:text}indices element out of data bounds, idx={index}",
    ),
    Row(
        ClientSign.ACCESS_RESTRICTED,
        "This part of the API is restricted, and the call lacks the header {name}",
        "The server was started with --http-restricted-api or --grpc-restricted-protocol.",
        "Send the header {name} with the value from that flag. Health probes need it too, if health is restricted.",
        "is restricted, expecting header '{name:word}'",
    ),
)

TOPIC = topic_of(_ROWS, Setup)
