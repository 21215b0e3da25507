"""The attention back end in use cannot do what the model needs, or does not exist in this release.

Such a back end was usually chosen by a flag or a variable that was copied from another model's recipe.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import sglang, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        vllm("") + "RuntimeError: Qwen2.5-VL does not support _Backend.FLASHINFER backend now.",
        "AssertionError: fa3 is required for Llama4 model",
    ],
    silent=[
        sglang("--attention-backend triton"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, PrecisionSign.KERNEL_LACKS_FEATURE)
