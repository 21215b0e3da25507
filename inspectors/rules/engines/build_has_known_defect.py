"""The engine is built in a way that its release is known to get wrong.

Edge-LLM 0.6 lists two such limitations: a batch size of 1, and NVFP4 with TensorRT 10.15. Both affect some models only.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.topics.engines import EngineNotice

_BUILD = "\n./llm_build --onnxDir o --engineDir e --maxBatchSize "
_OLD = "pip install tensorrt-edgellm==0.6.0"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_OLD + _BUILD + "1", expect="This release has a known defect with a batch size of 1"),
        Example(_OLD + _BUILD + "2", expect=None),
        Example("pip install tensorrt-edgellm==0.7.0" + _BUILD + "1", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for symptom in subject.symptoms(EngineNotice.KNOWN_DEFECT):
        yield warning(
            certainty=POSSIBLE,
            title=f"This release has a known defect with {symptom.details['what']}",
            explanation="Some models lose accuracy, or fail to build.",
            fix=f"{symptom.details['advice']}.",
            evidence=[symptom],
        )
