"""The adapter targets modules that the server or the engine has no LoRA slots for.

A TensorRT-LLM engine has those of its `lora_target_modules`, SGLang those of `--lora-target-modules`, and vLLM those
that the model's class supports.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: While loading /a, expected target modules in ['q_proj'] but received ['lm_head'].",
            expect="The adapter's target_modules include layers that vLLM cannot adapt in",
        ),
        Example("vllm serve org/model --enable-lora", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LoraSign.MODULES)
