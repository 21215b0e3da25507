"""Chunked context is on, and the engine was built without paged context FMHA.

Each chunk of a prompt attends to the earlier chunks in the paged cache, which needs those kernels. Older releases
of TensorRT-LLM stop; newer ones turn chunking off, and then refuse prompts longer than `max_num_tokens`.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import engine, pbtxt, trt_log
from inspectors.diagnosis.rule import CERTAIN, ERROR, INFO, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.runtimes.runtime import Trait


@rule(
    Scope.ENGINE,
    fires=[
        engine("0.12.0", paged_fmha=False) + pbtxt(enable_chunked_context=True),
        trt_log("Chunked context requires the engine to be built with paged FMHA", level="ERROR"),
        trt_log("Chunked context is not supported for this configuration and will be disabled.", level="WARNING"),
    ],
    silent=[engine() + pbtxt(enable_chunked_context=True), engine(paged_fmha=False) + pbtxt()],
)
def check(subject: Subject) -> Iterator[Alarm]:
    chunking, fmha = subject.facts.stated(Key.CHUNKED_CONTEXT), subject.facts.get(Key.PAGED_FMHA)
    refused, disabled = subject.symptoms(Sign.CHUNKING_REFUSED), subject.symptoms(Sign.CHUNKING_DISABLED)
    lacks_fmha = fmha and fmha.value is False
    if disabled and not (refused or lacks_fmha):
        yield Alarm(
            WARNING if chunking else INFO,
            LIKELY,
            "Chunked context was turned off, because the engine does not support it",
            "It needs paged context FMHA, a KV cache and a model with no recurrent layers. Without it, a prompt longer "
            "than max_num_tokens is refused.",
            f"If the engine lacks those kernels, rebuild it with {subject.spell(Key.PAGED_FMHA)} enable.",
            [*disabled, chunking],
        )
    if not (refused or (lacks_fmha and (disabled or (chunking and chunking.value)))):
        return
    stops = bool(refused or (not disabled and subject.has(Trait.STOPS_WITHOUT_PAGED_FMHA)))
    effect = (
        "refuses to load the model" if stops else "turns chunking off" if disabled else "stops or turns chunking off"
    )
    yield Alarm(
        ERROR if stops else WARNING if chunking else INFO,
        CERTAIN if refused or disabled else LIKELY,
        "Chunked context is on, but the engine was built without paged context FMHA",
        "Later chunks of a prompt can read the earlier ones only through those kernels, so "
        f"{subject.runtime} {effect}.",
        f"Rebuild the engine with {subject.spell(Key.PAGED_FMHA)} enable. Or set {subject.spell(Key.CHUNKED_CONTEXT)} "
        'to "false", and keep prompts within max_num_tokens.',
        [*refused, *disabled, chunking, fmha],
        edits.change(subject.facts.get(Key.CHUNKED_CONTEXT, Standing.CONFIGURED), False) if stops else None,
    )
