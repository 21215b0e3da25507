"""A config's sequence controls, priorities or batch inputs are wrong.

Triton checks them before it loads the model.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.repository import ConfigSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            triton_log("sequence batching control 'fp32_false_true' must have exactly 2 entries for START for ranker"),
            expect="A control input of sequence_batching is incomplete or repeated",
        ),
        Example(triton_log("Starting sequence-batch scheduler thread"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ConfigSign.SCHEDULER_INVALID)
