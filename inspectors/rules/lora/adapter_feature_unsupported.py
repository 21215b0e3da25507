"""The adapter has more in it than the runtime can apply.

Servers apply low-rank weights to an unchanged base model. Fully trained modules, DoRA, biases and added tokens are
refused, and so are weights of another data type than a TensorRT-LLM engine's. Merging the adapter always works.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import adapter, failed, vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            adapter(modules_to_save=["lm_head"]) + vllm("--enable-lora"),
            expect="The adapter has modules_to_save, which vLLM cannot load",
        ),
        Example(
            adapter(use_dora=True) + vllm("--enable-lora"),
            expect="The adapter is a DoRA adapter, which vLLM does not support",
        ),
        Example(
            "ValueError: base_model.model.lm_head.weight is unsupported LoRA weight",
            expect="The adapter's file holds base_model.model.lm_head.weight",
        ),
        Example(
            "ValueError: LoRA serving currently doesn't support adapters that add tokens to the vocabulary",
            expect="The adapter adds tokens to the vocabulary",
        ),
        Example(
            failed("Expected lora weights to be the same data type as base model"),
            expect="The adapter's weights have another data type than the engine",
        ),
        Example(adapter(modules_to_save=None, use_dora=False, bias="none") + vllm("--enable-lora"), expect=None),
        Example(adapter(modules_to_save=["score"]) + vllm("--enable-lora", "0.35.0"), expect=None),
        Example(adapter(use_dora=True) + vllm(""), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LoraSign.FEATURE)
