"""Chunked context is on, and the engine was built without paged context FMHA.

Each chunk of a prompt attends to the earlier chunks in the paged cache, which needs those kernels. Older releases
of TensorRT-LLM stop; newer ones turn chunking off, and then refuse prompts longer than `max_num_tokens`.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.kv_features import STOPS_WITHOUT_PAGED_FMHA
from inspectors.diagnosis.examples.common import engine, pbtxt, trt_log
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    INFO,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

CHUNKING_DISABLED = Message(
    "Chunked context is not supported for this configuration", runtime="tensorrt-llm", fails=False
)
CHUNKING_REFUSED = Message(
    "Chunked context requires the engine to be built with paged FMHA",
    "Chunked context requires context FMHA, paged kv_cache and",
    runtime="tensorrt-llm",
)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            engine("0.12.0", paged_fmha=False) + pbtxt(enable_chunked_context=True),
            expect='Or set enable_chunked_context to "false"',
        ),
        Example(
            trt_log("Chunked context requires the engine to be built with paged FMHA", level="ERROR"),
            expect='Or set enable_chunked_prefill to "false"',
        ),
        Example(
            trt_log("Chunked context is not supported for this configuration and will be disabled.", level="WARNING"),
            expect="Chunked context was turned off, because the engine does not support it",
        ),
        Example(engine() + pbtxt(enable_chunked_context=True), expect=None),
        Example(engine(paged_fmha=False) + pbtxt(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    chunking, fmha = subject.facts.stated(Key.CHUNKED_CONTEXT), subject.facts.get(Key.PAGED_FMHA)
    refused, disabled = subject.symptoms(CHUNKING_REFUSED), subject.symptoms(CHUNKING_DISABLED)
    lacks_fmha = fmha and fmha.value is False
    if disabled and not (refused or lacks_fmha):
        yield Problem(
            severity=WARNING if chunking else INFO,
            certainty=LIKELY,
            title="Chunked context was turned off, because the engine does not support it",
            explanation="Chunked context needs paged context FMHA, a KV cache and a model with no recurrent layers. "
            "Without it, a prompt longer than max_num_tokens is refused.",
            fix=f"If the engine lacks those kernels, rebuild it with {subject.spell(Key.PAGED_FMHA)} enable.",
            evidence=[*disabled, chunking],
        )
    if not (refused or (lacks_fmha and (disabled or (chunking and chunking.value)))):
        return
    stops = bool(refused or (not disabled and subject.has(STOPS_WITHOUT_PAGED_FMHA)))
    if stops:
        severity, effect = ERROR, "refuses to load the model"
    else:
        severity = WARNING if chunking else INFO
        effect = "turns chunking off" if disabled else "stops or turns chunking off"
    yield Problem(
        severity=severity,
        certainty=CERTAIN if refused or disabled else LIKELY,
        title="Chunked context is on, but the engine was built without paged context FMHA",
        explanation="Later chunks of a prompt can read the earlier ones only through those kernels, so "
        f"{subject.runtime} {effect}.",
        fix=f"Rebuild the engine with {subject.spell(Key.PAGED_FMHA)} enable. Or set "
        f'{subject.spell(Key.CHUNKED_CONTEXT)} to "false", and keep prompts within max_num_tokens.',
        evidence=[*refused, *disabled, chunking, fmha],
        patch=edits.change(subject.facts.get(Key.CHUNKED_CONTEXT, Standing.CONFIGURED), False) if stops else None,
    )
