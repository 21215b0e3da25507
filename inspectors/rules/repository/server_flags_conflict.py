"""tritonserver refuses its flags for model control.

Models can be named only in explicit mode.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.repository import ServerSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Error: Use of '--load-model' requires setting '--model-control-mode=explicit' as well.",
            expect="--load-model is given without --model-control-mode=explicit",
        ),
        Example("tritonserver --model-repository /models --model-control-mode=explicit --load-model=m", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ServerSign.FLAGS_CONFLICT)
