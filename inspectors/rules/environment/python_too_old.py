"""A package uses type syntax that this Python version does not have.

`list[int]` needs Python 3.9, and `int | None` needs 3.10.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.environment import EnvSign


@rule(
    Scope.DEPLOYMENT,
    fires=["TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'"],
    silent=["TypeError: 'NoneType' object is not subscriptable"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, EnvSign.PYTHON_TOO_OLD):
        yield Alarm(
            ERROR,
            LIKELY,
            "This Python version is too old for the installed packages",
            "One of them uses type annotations that Python 3.8 and 3.9 cannot evaluate.",
            "Create a new environment with Python 3.10 or later, such as 3.12, and install the runtime there.",
            seen,
        )
