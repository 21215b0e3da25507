"""The engine is built in a way that its release is known to get wrong.

Edge-LLM 0.6 lists two such limitations: a batch size of 1, and NVFP4 with TensorRT 10.15. Both affect some models only.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Subject, rule, warning
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import Package
from inspectors.facts.versions import Span

_BUILD = "\n./llm_build --onnxDir o --engineDir e --maxBatchSize "
_OLD = "pip install tensorrt-edgellm==0.6.0"
_AFFECTED = Span("0.6", "0.7")


def _defect(trigger: str, fix: str, evidence: Evidence) -> Problem:
    return warning(
        certainty=POSSIBLE,
        title=f"This release has a known defect with {trigger}",
        explanation="Some models lose accuracy, or fail to build.",
        fix=fix,
        evidence=[evidence],
    )


@rule(
    runtimes=["edge-llm"],
    versions=_AFFECTED,
    examples=[
        Example(_OLD + _BUILD + "1", expect="This release has a known defect with a batch size of 1"),
        Example(
            "tensorrt-edgellm==0.6.0\ntensorrt==10.15.1.29\ntensorrt-edgellm-quantize-llm --model_dir m --quantization "
            "nvfp4",
            expect="NVFP4 on TensorRT 10.15",
        ),
        Example(_OLD + _BUILD + "2", expect=None),
        Example("pip install tensorrt-edgellm==0.7.0" + _BUILD + "1", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    batch = subject.facts.get(Key.MAX_BATCH_SIZE, Standing.BUILT, Standing.REQUESTED)
    if batch and batch.value == 1:
        yield _defect("a batch size of 1", "Build with --maxBatchSize 2, or upgrade to 0.7.0 or later.", batch.evidence)
    if "nvfp4" not in (subject.facts.text(Key.QUANTIZATION) or "").lower():
        return
    for package in subject.records(Package):
        if package.name == "tensorrt" and package.version.startswith("10.15."):
            fix = "Build with TensorRT 10.13.3.9, which JetPack 7.1 ships."
            yield _defect("NVFP4 on TensorRT 10.15", fix, package.evidence)
