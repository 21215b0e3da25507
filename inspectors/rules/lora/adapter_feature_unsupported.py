"""The adapter has more in it than the runtime can apply.

Servers apply low-rank weights to an unchanged base model. Fully trained modules, DoRA, biases and added tokens are
refused, and so are weights of another data type than a TensorRT-LLM engine's. Merging the adapter always works.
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
            "ValueError: base_model.model.lm_head.weight is unsupported LoRA weight",
            expect="The adapter's file holds base_model.model.lm_head.weight",
        ),
        Example(
            "ValueError: LoRA serving currently doesn't support adapters that add tokens to the vocabulary",
            expect="The adapter adds tokens to the vocabulary",
        ),
        Example(vllm("--enable-lora"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LoraSign.FEATURE)
