"""A request asks for something that the server was not started with.

Guided decoding is off by default in TensorRT-LLM and FastDeploy, and so are log-probabilities in FastDeploy.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import chat, failed
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "trtllm-serve org/model --port 8000\n" + chat(response_format={"type": "json_object"}),
            expect="The request asks for guided decoding",
        ),
        Example(
            failed("Request is specified with GuidedDecodingParams, but GuidedDecoder is not setup."),
            expect="The request asks for guided decoding",
        ),
        Example("trtllm-serve org/model --port 8000\n" + chat(response_format={"type": "text"}), expect=None),
        Example(
            "trtllm-serve org/model --extra_llm_api_options o.yaml\n" + chat(response_format={"type": "json_object"}),
            expect=None,
        ),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2624"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.LEFT_OFF)
