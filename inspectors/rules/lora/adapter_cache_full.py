"""There is no room for another adapter.

Runtimes keep adapters in a host cache, and copy those of the current batch to slots on the GPU. The host cache must
hold at least what the GPU does, and each name is loaded once.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.lora import LoraSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("ValueError: No available buffer slots found.", expect="Raise --max-loras-per-batch"),
        Example(vllm("--enable-lora --max-loras 4"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LoraSign.CACHE_FULL)
