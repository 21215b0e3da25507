"""A package uses type syntax that this Python version does not have.

`list[int]` needs Python 3.9, and `int | None` needs 3.10.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule

PYTHON_TOO_OLD = Message("'type' object is not subscriptable", "unsupported operand type(s) for |: 'type'")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "TypeError: unsupported operand type(s) for |: 'type' and 'NoneType'",
            expect="This Python version is too old for the installed packages",
        ),
        Example("TypeError: 'NoneType' object is not subscriptable", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, PYTHON_TOO_OLD):
        yield error(
            certainty=LIKELY,
            title="This Python version is too old for the installed packages",
            explanation="One of them uses type annotations that Python 3.8 and 3.9 cannot evaluate.",
            fix="Create a new environment with Python 3.10 or later, such as 3.12, and install the runtime there.",
            evidence=seen,
        )
