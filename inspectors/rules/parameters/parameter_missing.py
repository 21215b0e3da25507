"""The LLM's config.pbtxt lacks a parameter that the backend requires.

Most parameters are optional. `gpt_model_type` is not, and from 0.19 the three keys of guided decoding must exist even
when they are empty, which a file from an older release fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import pbtxt, triton_log, trt_log
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            triton_log(
                "unexpected error when creating modelInstanceState: Cannot find parameter with name: tokenizer_dir"
            ),
            expect="The LLM's config.pbtxt has no tokenizer_dir parameter",
        ),
        Example(
            pbtxt(**dict.fromkeys(("gpt_model_path", "a", "b", "c", "d"), "")),
            expect="The LLM's config.pbtxt has no gpt_model_type parameter",
        ),
        Example(
            built("0.19.0") + served(**dict.fromkeys("abcdefghijkl", "")),
            expect="The LLM's config.pbtxt lacks tokenizer_dir",
        ),
        Example(trt_log("Cannot find parameter with name: batch_scheduler_policy", level="WARNING"), expect=None),
        Example(built("0.18.0") + served(**dict.fromkeys("abcdefghijkl", "")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.MISSING)
