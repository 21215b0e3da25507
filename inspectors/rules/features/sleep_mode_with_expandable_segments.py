"""vLLM's sleep mode is on beside PyTorch's expandable segments.

The variable is often set against fragmentation, or by a training framework that runs vLLM.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, editable
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("Expandable segments are not compatible with memory pool", runtime="vllm")

_SEGMENTS = "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True\n"


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.8", before="0.20.1"),
    examples=[
        Example(
            _SEGMENTS + vllm("--enable-sleep-mode"), expect="Sleep mode is combined with PyTorch's expandable segments"
        ),
        Example(
            "AssertionError: Expandable segments are not compatible with memory pool.",
            expect="Sleep mode is combined with PyTorch's expandable segments",
        ),
        Example(_SEGMENTS + vllm(""), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    allocator, sleep = setup.written("PYTORCH_CUDA_ALLOC_CONF"), setup.given("enable_sleep_mode")
    segments = allocator if allocator and "expandable_segments:True" in allocator.text else None
    if subject.confirmed or (segments and sleep):
        yield error(
            certainty=LIKELY,
            title="Sleep mode is combined with PyTorch's expandable segments",
            explanation="Both take over CUDA's virtual memory, and this release refuses the two together.",
            fix="Remove expandable_segments:True from PYTORCH_CUDA_ALLOC_CONF, or turn sleep mode off.",
            evidence=[segments, sleep],
            patch=edits.remove(editable(segments)),
        )
