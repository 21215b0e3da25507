"""The runtime fails one of its own internal checks, in a way that others have reported.

No setting is wrong. The finding says which features to turn off until an upgrade.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import failed
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            failed("mNextBlocks.empty()"), expect="The runtime failed one of its own checks on its KV blocks or batch"
        ),
        Example(failed("mOther.empty()"), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/699", "https://github.com/NVIDIA/TensorRT-LLM/issues/1279"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.RUNTIME_DEFECT)
