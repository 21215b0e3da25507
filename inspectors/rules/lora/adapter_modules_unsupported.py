"""The adapter targets modules that the server or the engine has no LoRA slots for.

A TensorRT-LLM engine has those of its `lora_target_modules`, SGLang those of `--lora-target-modules`, and vLLM those
that the model's class supports.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import adapter, built, sglang
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built(plugins={"lora_plugin": "auto"}, lora_config={"lora_target_modules": ["attn_q"]})
        + adapter(target_modules=["q_proj", "o_proj"]),
        "ValueError: While loading /a, expected target modules in ['q_proj'] but received ['lm_head'].",
        sglang("--enable-lora"),
    ],
    silent=[
        built(plugins={"lora_plugin": "auto"}, lora_config={"lora_target_modules": ["attn_q"]}) + adapter(),
        sglang("--enable-lora --max-lora-rank 64 --lora-target-modules all"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, LoraSign.MODULES)
