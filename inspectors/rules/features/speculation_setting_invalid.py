"""A setting of speculative decoding is missing or out of range.

This covers the number of draft tokens against the engine's or the draft model's limit, the draft's parallel size,
the method, and draft trees on attention backends that have none.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built(max_draft_len=0) + served() + request(num_draft_tokens=4),
            expect="The request has 4 draft tokens, and the target engine was built for 0",
        ),
        Example(
            failed("Number of draft tokens (5) is larger than maximum number of draft tokens (0)"),
            expect="The request has 5 draft tokens, and the target engine was built for 0",
        ),
        Example(built(max_draft_len=10) + served() + request(num_draft_tokens=4), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/473"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.SPECULATION)
