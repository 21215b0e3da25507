"""The scheduler's count of its KV slots or request slots does not add up, and it stops.

The message speaks of memory, but the GPU has not run out, and a lower memory fraction does not help.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.memory import MemorySign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: token_to_kv_pool_allocator memory leak detected! available_size=644",
            expect="SGLang's idle check found KV slots that are neither free nor cached",
        ),
        Example(
            "ValueError: pool memory leak detected! [full] total=9116160, available=768",
            expect="SGLang's idle check found KV slots that are neither free nor cached",
        ),
        Example(sglang("") + "UserWarning: req_to_token_pool memory leak detected!", expect=None),
    ],
    sources=["https://github.com/sgl-project/sglang/issues/6888", "https://github.com/sgl-project/sglang/issues/11970"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, MemorySign.POOL_LEAKED)
