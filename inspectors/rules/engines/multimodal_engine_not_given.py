"""Edge-LLM's `llm_inference` runs a multimodal model without its vision or audio engine.

Those engines are built separately, and are loaded only from `--multimodalEngineDir`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import (
    Setup,
    above,
)
from inspectors.diagnosis.rule import (
    LIKELY,
    Example,
    Message,
    Problem,
    Subject,
    error,
    rule,
)
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

REQUIRED = Message(
    "--multimodalEngineDir is required for VLM engine",
    "this runtime does not have a vision runner",
    "this runtime does not have an audio runner",
    runtime="edge-llm",
)


@rule(
    runtimes=["edge-llm"],
    confirmed_by=[REQUIRED],
    versions=Span("0.10"),
    examples=[
        Example(
            "[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] --multimodalEngineDir is required for VLM engine",
            expect="add --multimodalEngineDir",
        ),
        Example("./llm_inference --engineDir /engine --multimodalEngineDir /visual", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    launch = None if subject.settings.get("multimodalEngineDir", Origin.LAUNCH) else setup.written("engineDir")
    needs_vision = above(setup.built("num_deepstack_features"), 0)
    if subject.confirmed or (launch and needs_vision):
        yield error(
            title="The model or the request needs a vision or audio engine, and none is given",
            explanation="llm_inference loads only the LLM unless it is told where the others are.",
            fix="Build that engine with visual_build or audio_build, and add --multimodalEngineDir with its folder.",
            evidence=[launch, needs_vision],
            certainty=LIKELY,
        )
