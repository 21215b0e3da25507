"""The repository's templates come from another release than the backend in the image.

The usual way there is to clone the main branch and run a released image.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            failed("Invalid tensor name: decoder_input_lengths"),
            expect="The repository sends the tensor decoder_input_lengths",
        ),
        Example(built() + served(), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/508"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.TEMPLATE_OF_OTHER_RELEASE)
