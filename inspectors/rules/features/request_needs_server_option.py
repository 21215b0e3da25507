"""A request asks for something that the server was not started with.

Guided decoding is off by default in TensorRT-LLM and FastDeploy, and so are log-probabilities in FastDeploy.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import chat, failed, fastdeploy
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "trtllm-serve org/model --port 8000\n" + chat(response_format={"type": "json_object"}),
        failed("Request is specified with GuidedDecodingParams, but GuidedDecoder is not setup."),
        fastdeploy() + chat(logprobs=True),
    ],
    silent=[
        "trtllm-serve org/model --port 8000\n" + chat(response_format={"type": "text"}),
        "trtllm-serve org/model --extra_llm_api_options o.yaml\n" + chat(response_format={"type": "json_object"}),
        fastdeploy("--enable-logprob") + chat(logprobs=True),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2624"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.LEFT_OFF)
