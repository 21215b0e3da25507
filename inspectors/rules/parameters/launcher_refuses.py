"""`launch_triton_server.py` refuses its flags, or finds a server that is still running.

With `--multi-model` the world size stays 1, since the server spawns each engine's ranks.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign

_LAUNCH = "python3 scripts/launch_triton_server.py --model_repo repo "


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _LAUNCH + "--multi-model --world_size 2",
        "RuntimeError: tritonserver process(es) already found with PID(s): 81.",
    ],
    silent=[_LAUNCH + "--multi-model", _LAUNCH + "--multi-model --disable-spawn-processes --world_size 5"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ParameterSign.LAUNCHER_REFUSES)
