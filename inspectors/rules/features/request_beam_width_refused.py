"""A request's beam width is not one that the server accepts.

No release of TensorRT-LLM takes a width above the server's `max_beam_width`. Early releases, and the PyTorch back end
before variable widths, take only exactly that width.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built(max_beam_width=4) + served() + request(beam_width=4),
            expect="The request's beam_width of 4 is above the server's max_beam_width of",
        ),
        Example(
            built("0.8.0", max_beam_width=4) + served(max_beam_width=4) + request(beam_width=2),
            expect="The request's beam_width of 2 differs from the server's",
        ),
        Example(
            built("0.8.0", max_beam_width=4) + served(max_beam_width=4) + request(),
            expect="server's max_beam_width of 4",
        ),
        Example(
            failed("Request with beam width 1 differs from the max beam width 3"), expect="server's max_beam_width of 3"
        ),
        Example(
            "AssertionError: Request beam width 1 is not equal to max_beam_width 8. This is not supported!",
            expect="server's max_beam_width of 8",
        ),
        Example(built(max_beam_width=4) + served(max_beam_width=4) + request(beam_width=2), expect=None),
        Example(built("0.8.0") + served() + request(beam_width=1), expect=None),
        Example(served(max_beam_width=4) + request(beam_width=2), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/154",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1282",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/7368",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.BEAM_REQUEST)
