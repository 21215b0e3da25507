"""Adapters are given or requested, and LoRA is off.

vLLM needs `--enable-lora` beside `--lora-modules`. A TensorRT-LLM or Edge-LLM engine must be built for adapters.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import chat, sglang, vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(vllm("--lora-modules a=/adapters/a"), expect="LoRA adapters are given, but LoRA is not enabled"),
        Example(
            "ValueError: Got lora_request LoRARequest(lora_name='a') but LoRA is not enabled!",
            expect="LoRA adapters are given, but LoRA is not enabled",
        ),
        Example(sglang("") + chat(lora_path="a"), expect="A LoRA adapter is requested, but LoRA is not enabled"),
        Example(vllm("--enable-lora --lora-modules a=/adapters/a"), expect=None),
        Example(vllm("--config more.yaml --lora-modules a=/adapters/a"), expect=None),
        Example(sglang("--lora-paths a=/adapters/a") + chat(lora_path="a"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LoraSign.OFF)
