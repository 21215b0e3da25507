"""A request's beam width is not one that the server accepts.

No release of TensorRT-LLM takes a width above the server's `max_beam_width`. Early releases, and the PyTorch back end
before variable widths, take only exactly that width.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built(max_beam_width=4) + served() + request(beam_width=4),
        built("0.8.0", max_beam_width=4) + served(max_beam_width=4) + request(beam_width=2),
        built("0.8.0", max_beam_width=4) + served(max_beam_width=4) + request(),
        failed("Request with beam width 1 differs from the max beam width 3"),
        "AssertionError: Request beam width 1 is not equal to max_beam_width 8. This is not supported!",
    ],
    silent=[
        built(max_beam_width=4) + served(max_beam_width=4) + request(beam_width=2),
        built("0.8.0") + served() + request(beam_width=1),
        served(max_beam_width=4) + request(beam_width=2),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/154",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1282",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/7368",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.BEAM_REQUEST)
