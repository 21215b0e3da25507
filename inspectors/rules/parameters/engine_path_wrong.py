"""`gpt_model_path` does not lead to the engine's folder.

The path is read inside the container. When it does not exist, the TensorRT-LLM backend reports a JSON parse error, a
missing config file, or empty model paths, by release.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import triton_log, trt_log
from inspectors.diagnosis.examples.features import failed, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            failed("Both encoder and decoder model paths are empty"),
            expect="gpt_model_path does not lead to an engine folder that the server can",
        ),
        Example(
            triton_log(
                "unexpected error when creating modelInstanceState: [json.exception.parse_error.101] parse error at "
                "line 1, column 1: syntax error"
            ),
            expect="gpt_model_path does not lead to an engine folder that the server can",
        ),
        Example(
            served(gpt_model_path="/engines/rank0.engine"), expect="gpt_model_path is /engines/rank0.engine, a file"
        ),
        Example(served(gpt_model_path="/engines/not-at-hand"), expect=None),
        Example(trt_log("gpt_model_path is not specified, will be left empty", level="WARNING"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/61",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/835",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.ENGINE_PATH)
