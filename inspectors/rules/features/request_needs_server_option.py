"""A request asks for something that the server was not started with.

Guided decoding is off by default in TensorRT-LLM and FastDeploy, and so are log-probabilities in FastDeploy.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("ValueError: You must set `--enable-mm-embeds` to input embeddings", expect="Add --enable-mm-embeds"),
        Example("vllm serve org/model --enable-mm-embeds", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.LEFT_OFF)
