"""Edge-LLM cannot export a checkpoint, or cannot read the ONNX model that it exported.

The export runs on a host and the build on the device, so files and releases easily part ways between them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "[15:34:05.597] [ERROR] [builderUtils.cpp:66:parse] Failed to parse ONNX file: /onnx/model.onnx",
            expect="TensorRT cannot read the exported model /onnx/model.onnx",
        ),
        Example(
            "10:00:00  ERROR     tensorrt_edgellm.scripts.export: No safetensors files found in /models/m",
            expect="The export has no safetensors weights to read in /models/m",
        ),
        Example("./llm_build --onnxDir /onnx --engineDir /engine", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-Edge-LLM/issues/162"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.ONNX_REFUSED)
