"""A model that spans several GPUs has an instance group of the kind that binds it to one.

Triton's vLLM backend needs `KIND_MODEL` for tensor or pipeline parallelism.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import python_model
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.repository import ConfigSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            refusal("Internal: ValueError: KIND_GPU is currently for single-GPU models, please specify KIND_MODEL"),
            expect="A vLLM model spans several GPUs, and its instance group is KIND_GPU",
        ),
        Example(python_model("llm", extra="instance_group { kind: KIND_MODEL }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ConfigSign.GROUP_KIND_REFUSED)
