"""LoRA is on for a model that this release cannot adapt.

Support is added one architecture at a time. An adapter that is merged into its base model needs none.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ValueError: ExampleForCausalLM does not support LoRA yet.",
        "Exception: No corresponding LoRA layer supported for <class 'Linear'>.",
    ],
    silent=[
        vllm("--enable-lora"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, LoraSign.MODEL_LACKS)
