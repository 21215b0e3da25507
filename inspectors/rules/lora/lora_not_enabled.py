"""Adapters are given or requested, and LoRA is off.

vLLM needs `--enable-lora` beside `--lora-modules`. A TensorRT-LLM or Edge-LLM engine must be built for adapters.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, chat, request, sglang, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        vllm("--lora-modules a=/adapters/a"),
        "ValueError: Got lora_request LoRARequest(lora_name='a') but LoRA is not enabled!",
        sglang("") + chat(lora_path="a"),
        built(plugins={"lora_plugin": None}) + request(lora_task_id=0),
    ],
    silent=[
        vllm("--enable-lora --lora-modules a=/adapters/a"),
        vllm("--config more.yaml --lora-modules a=/adapters/a"),
        sglang("--lora-paths a=/adapters/a") + chat(lora_path="a"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, LoraSign.OFF)
