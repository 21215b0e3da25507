"""Edge-LLM cannot export a checkpoint, or cannot read the ONNX model that it exported.

The export runs on a host and the build on the device, so files and releases easily part ways between them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "[15:34:05.597] [ERROR] [builderUtils.cpp:66:parse] Failed to parse ONNX file: /onnx/model.onnx",
        "10:00:00  ERROR     tensorrt_edgellm.scripts.export: No safetensors files found in /models/m",
    ],
    silent=["./llm_build --onnxDir /onnx --engineDir /engine"],
    sources=["https://github.com/NVIDIA/TensorRT-Edge-LLM/issues/162"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, EngineSign.ONNX_REFUSED)
