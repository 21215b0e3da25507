"""A feature is asked for that this release, or this engine of it, does not have.

vLLM's V1 engine lacks some of what V0 did, and had no speculative decoding with a separate draft model from 0.10 to
0.14. TensorRT-LLM dropped static batching in 0.20.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, served, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        vllm("""--speculative-config '{"model": "org/small", "num_speculative_tokens": 3}'""", "0.11.0"),
        "NotImplementedError: VLLM_USE_V1=1 is not supported with --task embed.",
        built("0.20.0") + served(gpt_model_type="V1"),
    ],
    silent=[
        vllm("""--speculative-config '{"model": "org/eagle-head", "num_speculative_tokens": 3}'""", "0.11.0"),
        vllm("""--speculative-config '{"model": "org/small", "num_speculative_tokens": 3}'"""),
        built() + served(gpt_model_type="V1"),
        served(gpt_model_type="V1"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.NOT_IN_RELEASE)
