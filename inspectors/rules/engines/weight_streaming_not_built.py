"""`gpu_weights_percent` is below 1 for an engine that was built without weight streaming.

Editing the engine's config.json does not add it.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, rule, warning

NO_BUDGET = Message("Failed to set weight streaming budget!", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NO_BUDGET],
    examples=[
        Example(
            built(weight_streaming=False) + served(gpu_weights_percent=0.5), expect="gpu_weights_percent is below 1"
        ),
        Example(built(weight_streaming=False) + served(gpu_weights_percent=1.0), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    given, lacking = backend.parameter("gpu_weights_percent"), backend.not_built("weight_streaming")
    share = given if given and given.number is not None and given.number < 1 else None
    if subject.confirmed or (share and lacking):
        yield warning(
            title="gpu_weights_percent is below 1, but the engine was built without weight streaming",
            explanation="Only an engine built for it can keep some of its weights in host memory.",
            fix="Set gpu_weights_percent to 1.0. To stream weights, rebuild with --weight_streaming and the GEMM "
            "plugin off.",
            evidence=[share, lacking],
            certainty=LIKELY,
            patch=edits.change(share, "1.0"),
        )
