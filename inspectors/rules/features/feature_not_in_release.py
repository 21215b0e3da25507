"""A feature is asked for that this release, or this engine of it, does not have.

vLLM's V1 engine lacks some of what V0 did, and had no speculative decoding with a separate draft model from 0.10 to
0.14. TensorRT-LLM dropped static batching in 0.20.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built("0.20.0") + served(gpt_model_type="V1"),
            expect="gpt_model_type is V1, and static batching is gone from TensorRT-LLM",
        ),
        Example(built() + served(gpt_model_type="V1"), expect=None),
        Example(served(gpt_model_type="V1"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.NOT_IN_RELEASE)
