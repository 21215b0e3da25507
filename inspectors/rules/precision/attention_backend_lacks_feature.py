"""The attention back end in use cannot do what the model needs, or does not exist in this release.

Such a back end was usually chosen by a flag or a variable that was copied from another model's recipe.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import sglang, vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            vllm("") + "RuntimeError: Qwen2.5-VL does not support _Backend.FLASHINFER backend now.",
            expect="The model's vision encoder cannot use the attention backend that was",
        ),
        Example(
            "AssertionError: fa3 is required for Llama4 model",
            expect="The model needs another attention backend than the one in use",
        ),
        Example(sglang("--attention-backend triton"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, PrecisionSign.KERNEL_LACKS_FEATURE)
