"""`participant_ids` does not give one MPI rank to each rank of the engine.

Commas separate the ranks of one instance, and semicolons separate instances.
"""

import math
from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend, ids_by_instance
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REFUSED = Message(
    "participantIds size {:text}must be equal to",
    "but participant IDs is missing",
    "participant IDs could not be",
    runtime="tensorrt-llm",
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span("0.13"),
    examples=[
        Example(
            engine(tp=2) + served(participant_ids="1"),
            expect="participant_ids does not have one MPI rank for each rank of the engine",
        ),
        Example(engine(tp=2) + served(participant_ids="1,2;3,4"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    given, tp = Backend.of(subject).parameter("participant_ids"), subject.facts.stated(Key.TP)
    world_size = math.prod(subject.facts.count(key) or 1 for key in (Key.TP, Key.PP, Key.CP))
    wrong = given if any(len(ids) != world_size for ids in ids_by_instance(given)) else None
    if subject.confirmed or (wrong and tp):
        yield error(
            title="participant_ids does not have one MPI rank for each rank of the engine",
            explanation="Each instance needs as many ids as its engine's tensor, pipeline and context parallel sizes "
            "multiplied.",
            fix="List that many ranks in participant_ids, with commas between ranks and semicolons between instances.",
            evidence=[wrong, tp],
            certainty=LIKELY,
        )
