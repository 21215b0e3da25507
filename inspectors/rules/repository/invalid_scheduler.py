"""A config's sequence controls, priorities or batch inputs are wrong.

Triton checks them before it loads the model.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ConfigSign


@rule(
    Scope.DEPLOYMENT,
    fires=[triton_log("sequence batching control 'fp32_false_true' must have exactly 2 entries for START for ranker")],
    silent=[triton_log("Starting sequence-batch scheduler thread")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ConfigSign.SCHEDULER_INVALID)
