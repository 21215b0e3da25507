"""The engine is built in a way that its release is known to get wrong.

Edge-LLM 0.6 lists two such limitations: a batch size of 1, and NVFP4 with TensorRT 10.15. Both affect some models only.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineNotice

_BUILD = "\n./llm_build --onnxDir o --engineDir e --maxBatchSize "
_OLD = "pip install tensorrt-edgellm==0.6.0"


@rule(
    Scope.DEPLOYMENT,
    fires=[_OLD + _BUILD + "1"],
    silent=[_OLD + _BUILD + "2", "pip install tensorrt-edgellm==0.7.0" + _BUILD + "1"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    for symptom in subject.symptoms(EngineNotice.KNOWN_DEFECT):
        yield Alarm(
            WARNING,
            POSSIBLE,
            f"This release has a known defect with {symptom.details['what']}",
            "Some models lose accuracy, or fail to build.",
            f"{symptom.details['advice']}.",
            [symptom],
        )
