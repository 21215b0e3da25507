"""tritonserver refuses its flags for model control.

Models can be named only in explicit mode.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ServerSign


@rule(
    Scope.DEPLOYMENT,
    fires=["Error: Use of '--load-model' requires setting '--model-control-mode=explicit' as well."],
    silent=["tritonserver --model-repository /models --model-control-mode=explicit --load-model=m"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ServerSign.FLAGS_CONFLICT)
