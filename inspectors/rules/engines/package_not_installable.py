"""pip cannot install TensorRT-LLM.

Wheels exist for few Python versions and platforms, and a source checkout has to be built before it is installed.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "RuntimeError: Didn't find wheel for tensorrt-llm 0.15.0",
        "Collecting tensorrt_llm\n    RuntimeError: Bad params",
    ],
    silent=["Collecting other\n    RuntimeError: Bad params"],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/2181",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1423",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/2599",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, EngineSign.NOT_INSTALLABLE)
