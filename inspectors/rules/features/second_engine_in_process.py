"""One process creates a second engine while the first one's state is still there.

The parallel groups and the memory pool of sleep mode are global, so an engine needs a process to itself.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            vllm("") + "AssertionError: data parallel group is already initialized",
            expect="A second engine is created in a process that still holds the first",
        ),
        Example(vllm("--enable-sleep-mode"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.SECOND_ENGINE)
