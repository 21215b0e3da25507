"""`gpu_device_ids` or `participant_ids` does not fit the engine's ranks.

Commas separate the ranks of one instance, and semicolons separate instances. Each rank needs its own GPU and its own
MPI rank.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import failed, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        served(gpu_device_ids="0,0"),
        engine(tp=2) + served(participant_ids="1"),
        failed("Device IDs are not unique 1 != 2"),
    ],
    silent=[
        served(gpu_device_ids="0;0"),
        engine(tp=2) + served(participant_ids="1,2;3,4"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ParameterSign.DEVICE_IDS)
