"""A request or a response is larger than gRPC or the HTTP endpoint allows.

A gRPC channel that you make yourself receives at most 4 MiB. tritonclient raises that to 2 GiB, protobuf's limit.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.vocabulary import AnySign

GRPC_MESSAGE_TOO_LARGE = Message(
    Wording(" message larger than max (", pattern=r"message larger than max \((?P<size>\d+) vs\. (?P<most>\d+)\)")
)
HTTP_BODY_TOO_LARGE = Message("--http-max-input-size to increase", runtime="triton")

_ADVICE: dict[AnySign, Advice] = {
    GRPC_MESSAGE_TOO_LARGE: Advice(
        "A gRPC message of {size} bytes is above the limit of {most}",
        "A plain gRPC channel receives at most 4 MiB, and no message can exceed 2 GiB.",
        "Set grpc.max_receive_message_length and grpc.max_send_message_length to {size} or more on the client's "
        "channel and on any proxy. Above 2 GiB, send smaller batches or use shared memory.",
    ),
    HTTP_BODY_TOO_LARGE: Advice(
        "The request is larger than the HTTP endpoint's input limit",
        "It is 64 MiB unless set.",
        "Raise --http-max-input-size, in bytes, or send smaller batches.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            client_error("[StatusCode.RESOURCE_EXHAUSTED] Received message larger than max (6291520 vs. 4194304)"),
            expect="A gRPC message of 6291520 bytes is above the limit of 4194304",
        ),
        Example(
            client_error(
                "exceeds the maximum allowed value of 67108864 bytes. Use --http-max-input-size to increase the limit."
            ),
            expect="The request is larger than the HTTP endpoint's input limit",
        ),
        Example(client_error("[StatusCode.DEADLINE_EXCEEDED] Deadline Exceeded") + pbtxt(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, at_load=False)
