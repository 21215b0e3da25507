"""The runtime fails one of its own internal checks, in a way that others have reported.

No setting is wrong. The finding says which features to turn off until an upgrade.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import failed
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign


@rule(
    Scope.DEPLOYMENT,
    fires=[failed("mNextBlocks.empty()")],
    silent=[failed("mOther.empty()")],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/699", "https://github.com/NVIDIA/TensorRT-LLM/issues/1279"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, EngineSign.RUNTIME_DEFECT)
