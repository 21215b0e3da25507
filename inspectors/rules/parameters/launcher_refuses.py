"""`launch_triton_server.py` refuses its flags, or finds a server that is still running.

With `--multi-model` the world size stays 1, since the server spawns each engine's ranks.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign

_LAUNCH = "python3 scripts/launch_triton_server.py --model_repo repo "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_LAUNCH + "--multi-model --world_size 2", expect="--multi-model is given with a world size above 1"),
        Example(
            "RuntimeError: tritonserver process(es) already found with PID(s): 81.",
            expect="launch_triton_server.py found a tritonserver that is still running",
        ),
        Example(_LAUNCH + "--multi-model", expect=None),
        Example(_LAUNCH + "--multi-model --disable-spawn-processes --world_size 5", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.LAUNCHER_REFUSES)
