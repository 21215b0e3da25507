"""One process creates a second engine while the first one's state is still there.

The parallel groups and the memory pool of sleep mode are global, so an engine needs a process to itself.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        vllm("") + "AssertionError: data parallel group is already initialized",
    ],
    silent=[
        vllm("--enable-sleep-mode"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.SECOND_ENGINE)
