"""`gpt_model_path` does not lead to the engine's folder.

The path is read inside the container. When it does not exist, the TensorRT-LLM backend reports a JSON parse error, a
missing config file, or empty model paths, by release.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import triton_log, trt_log
from inspectors.diagnosis.examples.features import failed, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        failed("Both encoder and decoder model paths are empty"),
        triton_log(
            "unexpected error when creating modelInstanceState: [json.exception.parse_error.101] parse error at line "
            "1, column 1: syntax error"
        ),
        served(gpt_model_path="/engines/rank0.engine"),
    ],
    silent=[
        served(gpt_model_path="/engines/not-at-hand"),
        trt_log("gpt_model_path is not specified, will be left empty", level="WARNING"),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/61",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/835",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ParameterSign.ENGINE_PATH)
