"""`gpt_model_type` is V1 in a release that has no static batching.

TensorRT-LLM dropped it in 0.20.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import among
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("Static batching type is deprecated", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span("0.20"),
    examples=[
        Example(
            built("0.20.0") + served(gpt_model_type="V1"),
            expect="gpt_model_type is V1, and static batching is gone from TensorRT-LLM",
        ),
        Example(built() + served(gpt_model_type="V1"), expect=None),
        Example(served(gpt_model_type="V1"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    static = among(Backend.of(subject).parameter("gpt_model_type"), "v1")
    # V1 is mostly found in old files, so the newest release is not assumed.
    if subject.confirmed or (static and subject.facts.version):
        yield error(
            title="gpt_model_type is V1, and static batching is gone from TensorRT-LLM 0.20 on",
            explanation="The executor refuses that type, so the model does not load.",
            fix="Set gpt_model_type (batching_strategy in fill_template.py) to inflight_fused_batching.",
            evidence=[static],
            certainty=LIKELY,
            patch=edits.change(static, "inflight_fused_batching"),
        )
