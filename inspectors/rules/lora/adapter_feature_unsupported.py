"""The adapter has more in it than the runtime can apply.

Servers apply low-rank weights to an unchanged base model. Fully trained modules, DoRA, biases and added tokens are
refused, and so are weights of another data type than a TensorRT-LLM engine's. Merging the adapter always works.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import adapter, failed, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        adapter(modules_to_save=["lm_head"]) + vllm("--enable-lora"),
        adapter(use_dora=True) + vllm("--enable-lora"),
        "ValueError: base_model.model.lm_head.weight is unsupported LoRA weight",
        "ValueError: LoRA serving currently doesn't support adapters that add tokens to the vocabulary",
        failed("Expected lora weights to be the same data type as base model"),
    ],
    silent=[
        adapter(modules_to_save=None, use_dora=False, bias="none") + vllm("--enable-lora"),
        adapter(modules_to_save=["score"]) + vllm("--enable-lora", "0.35.0"),
        adapter(use_dora=True) + vllm(""),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, LoraSign.FEATURE)
