"""LoRA is on for a model that this release cannot adapt.

Support is added one architecture at a time. An adapter that is merged into its base model needs none.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: ExampleForCausalLM does not support LoRA yet.",
            expect="This release of vLLM has no LoRA support for the model's architecture",
        ),
        Example(
            "Exception: No corresponding LoRA layer supported for <class 'Linear'>.",
            expect="SGLang has no LoRA layer for one of the modules that the adapter",
        ),
        Example(vllm("--enable-lora"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LoraSign.MODEL_LACKS)
