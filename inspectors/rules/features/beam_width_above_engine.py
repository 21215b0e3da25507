"""The server's beam width is above the one that the engine was built for.

`max_beam_width` is set twice in TensorRT-LLM: when the engine is built, and when it is served. Both are 1 by default,
and the second may not exceed the first.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(built(max_beam_width=1) + served(max_beam_width=4), expect="max_beam_width is 4 on the server"),
        Example(
            "trtllm-build --checkpoint_dir c\n" + served(max_beam_width=4), expect="max_beam_width is 4 on the server"
        ),
        Example(
            failed("Runtime configured max beam width (4) must not exceed engine max beam width (1)"),
            expect="max_beam_width is 4 on the server",
        ),
        Example(built(max_beam_width=4) + served(max_beam_width=2), expect=None),
        Example(served(max_beam_width=4), expect=None),
        Example(built() + served(max_beam_width=4), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.BEAM_ABOVE_ENGINE)
