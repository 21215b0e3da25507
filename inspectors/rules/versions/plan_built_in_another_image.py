"""A TensorRT plan is built in one month's container, and served by another month's Triton.

NVIDIA's containers of one month share a TensorRT version, and a plan loads only in the version that built it.
Neighbouring months sometimes share one too, so this is a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.diagnosis.symptoms.engines import OTHER_TENSORRT
from inspectors.facts.topics.engines import EngineKey

_BUILD = "docker run --gpus all nvcr.io/nvidia/tensorrt:23.08-py3 trtexec --onnx=m.onnx --saveEngine=model.plan"
_SERVE = "\ndocker run --gpus all -v /r:/r nvcr.io/nvidia/tritonserver:{}-py3 tritonserver --model-repository=/r\n"
_PLAN = 'name: "m"\nplatform: "tensorrt_plan"\n'


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            {"go.sh": _BUILD + _SERVE.format("24.01"), "r/m/config.pbtxt": _PLAN},
            expect="The plan is built in the 23.08 TensorRT container",
        ),
        Example({"go.sh": _BUILD + _SERVE.format("23.08"), "r/m/config.pbtxt": _PLAN}, expect=None),
        Example(
            {"go.sh": _BUILD + " --versionCompatible" + _SERVE.format("24.01"), "r/m/config.pbtxt": _PLAN}, expect=None
        ),
    ],
    sources=["https://github.com/pytorch/TensorRT/issues/1059"],
)
def check(subject: Subject) -> Iterator[Problem]:
    built, served = subject.facts.get(EngineKey.BUILDER_IMAGE), subject.facts.get(EngineKey.PLAN_IMAGE)
    if not (built and served) or built.value == served.value or "--versionCompatible" in built.evidence.text:
        return
    has_plan = any(model.backend in ("tensorrt", "tensorrt_plan") for model in subject.deployment.models)
    if has_plan and not subject.started and not subject.symptoms(OTHER_TENSORRT):
        yield warning(
            certainty=LIKELY,
            title=f"The plan is built in the {built} TensorRT container, and served by Triton {served}",
            explanation="A plan loads only in the TensorRT version that built it, and containers of different months "
            "usually ship different versions.",
            fix=f"Rebuild the plan in tensorrt:{served}-py3, or serve it from tritonserver:{built}-py3.",
            evidence=[built, served],
        )
