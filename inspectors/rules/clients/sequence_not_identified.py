"""A request to a stateful model has no sequence id, or continues a sequence that the server does not hold.

A model with `sequence_batching` forgets a sequence that has been idle for one second, unless its config allows more.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error, config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.vocabulary import AnySign

SEQUENCE_ID_MISSING = Message(
    Wording(" correlation ID", pattern="must specify a non-zero (?:or non-empty )?correlation ID"), runtime="triton"
)
SEQUENCE_NOT_STARTED = Message("must specify the START flag on the first request", runtime="triton")

_ADVICE: dict[AnySign, Advice] = {
    SEQUENCE_ID_MISSING: Advice(
        "{model} uses sequence_batching, but the request has no correlation ID",
        "Triton needs it to route the requests of one sequence to the same instance.",
        "Send a non-zero sequence_id, with sequence_start on the first request and sequence_end on the last. For a "
        "stateless model, use dynamic_batching instead.",
    ),
    SEQUENCE_NOT_STARTED: Advice(
        "A request continues a sequence that {model} does not hold",
        "Its first request had no START flag, or it was idle for longer than max_sequence_idle_microseconds, which is "
        "one second unless set.",
        "Send sequence_start=True on the first request, and raise max_sequence_idle_microseconds in sequence_batching "
        "above the longest pause. Keep each sequence on one replica.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            client_error("inference request to model 'ranker' must specify a non-zero or non-empty correlation ID"),
            expect="The model uses sequence_batching",
        ),
        Example(
            client_error(
                "sequence 7 to model 'ranker' must specify the START flag on the first request of the sequence"
            ),
            expect="A request continues a sequence that the model does not hold",
        ),
        Example(config(extra="sequence_batching { }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, at_load=False)
