"""`trtllm-serve` is given a limit or a parallel size that its engine was not built for.

Some releases pass their own default batch size and token limit to an engine that was built for less, and then refuse
it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_SERVE = "trtllm-serve /engine --backend tensorrt "


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built("1.1.0", max_batch_size=64) + _SERVE + "--max_batch_size 128",
        built("1.1.0") + _SERVE + "--tp_size 2",
        "Value error, max_batch_size [2048] is greater than build_config.max_batch_size [64] in build_config",
    ],
    silent=[built("1.1.0", max_batch_size=64) + _SERVE + "--max_batch_size 64 --tp_size 1"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, EngineSign.SERVER_AGAINST_ENGINE)
