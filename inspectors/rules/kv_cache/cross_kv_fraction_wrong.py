"""`cross_kv_cache_fraction` is missing for an encoder-decoder model, or set for a decoder-only one.

From 0.15, TensorRT-LLM requires it for the first kind of model, and refuses it for the second.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.failures import logged_or_predicted
from inspectors.diagnosis.context.setup import editable
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

NOT_ALLOWED = Message("Do not set crossKvCacheFraction for decoder-only model", runtime="tensorrt-llm")
REQUIRED = Message("Must set crossKvCacheFraction for encoder-decoder model", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NOT_ALLOWED, REQUIRED],
    versions=Span("0.15"),
    examples=[
        Example(
            built() + served(cross_kv_cache_fraction=0.5),
            expect="cross_kv_cache_fraction is set for a decoder-only model",
        ),
        Example(
            built().replace("Qwen2ForCausalLM", "DecoderModel") + served(cross_kv_cache_fraction=""),
            expect="An encoder-decoder model is served without cross_kv_cache_fraction",
        ),
        Example(
            failed("Must set crossKvCacheFraction for encoder-decoder model"),
            expect="An encoder-decoder model is served without cross_kv_cache_fraction",
        ),
        Example(built().replace("Qwen2ForCausalLM", "DecoderModel") + served(cross_kv_cache_fraction=0.5), expect=None),
        Example(built() + served(cross_kv_cache_fraction="${cross_kv_cache_fraction}"), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2419"],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    given = backend.parameter("cross_kv_cache_fraction")
    decoder_only = None if backend.has_encoder else backend.architecture("forcausallm")
    if logged_or_predicted(subject, NOT_ALLOWED, predicted=given and decoder_only):
        yield error(
            title="cross_kv_cache_fraction is set for a decoder-only model",
            explanation="The fraction divides the KV cache between self-attention and cross-attention, and is refused "
            "where there is no encoder.",
            fix="Remove cross_kv_cache_fraction, or leave its value empty.",
            evidence=[given, decoder_only],
            certainty=LIKELY,
            patch=edits.remove(given),
        )
    unset = backend.unset("cross_kv_cache_fraction")
    encoder_path = backend.parameter("encoder_model_path") if backend.parameter("gpt_model_path") else None
    encoder = backend.has_encoder or encoder_path
    if logged_or_predicted(subject, REQUIRED, predicted=unset and encoder):
        yield error(
            title="An encoder-decoder model is served without cross_kv_cache_fraction",
            explanation="The KV cache must be divided between self-attention and cross-attention, and the share has no "
            "default.",
            fix='Set cross_kv_cache_fraction to "0.5" in the LLM\'s config.pbtxt, or in the KV cache config of a '
            "script.",
            evidence=[unset, encoder],
            certainty=LIKELY,
            patch=edits.change(editable(unset), "0.5"),
        )
