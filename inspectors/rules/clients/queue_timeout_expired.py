"""Requests wait in a model's queue for longer than their timeout allows.

A timeout is a sound way to shed load, so it is reported only when requests were refused.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error, config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, rule
from inspectors.facts.vocabulary import AnySign

QUEUE_TIMEOUT = Message("Request timeout expired", runtime="triton")

_ADVICE: dict[AnySign, Advice] = {
    QUEUE_TIMEOUT: Advice(
        "Requests time out while they wait in the model's queue",
        "The limit is default_timeout_microseconds or the request's own timeout, and both are in microseconds.",
        "Raise that timeout, or send fewer at once. For more throughput, raise count in instance_group or "
        "max_batch_size.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            client_error("Request timeout expired"), expect="Requests time out while they wait in the model's queue"
        ),
        Example(
            config(extra="dynamic_batching { default_queue_policy { default_timeout_microseconds: 500 } }"), expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, at_load=False)
