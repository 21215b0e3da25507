"""`gpu_device_ids` or `participant_ids` does not fit the engine's ranks.

Commas separate the ranks of one instance, and semicolons separate instances. Each rank needs its own GPU and its own
MPI rank.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import failed, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(served(gpu_device_ids="0,0"), expect="gpu_device_ids names one GPU twice for the same instance"),
        Example(
            engine(tp=2) + served(participant_ids="1"),
            expect="participant_ids does not have one MPI rank for each rank of the engine",
        ),
        Example(
            failed("Device IDs are not unique 1 != 2"),
            expect="gpu_device_ids names one GPU twice for the same instance",
        ),
        Example(served(gpu_device_ids="0;0"), expect=None),
        Example(engine(tp=2) + served(participant_ids="1,2;3,4"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.DEVICE_IDS)
