"""pip cannot install TensorRT-LLM.

Wheels exist for few Python versions and platforms, and a source checkout has to be built before it is installed.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: Didn't find wheel for tensorrt-llm 0.15.0",
            expect="There is no TensorRT-LLM wheel for this Python version and platform",
        ),
        Example(
            "Collecting tensorrt_llm\n    RuntimeError: Bad params",
            expect="The stub package that pip fell back on cannot be installed",
        ),
        Example("Collecting other\n    RuntimeError: Bad params", expect=None),
    ],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/2181",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1423",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/2599",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.NOT_INSTALLABLE)
