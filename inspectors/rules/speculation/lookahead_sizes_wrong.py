"""Lookahead decoding lacks its three sizes, or they do not match the engine.

The window, n-gram and verification set sizes together give the draft length, which is fixed when the engine is built.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import among
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

NOT_SET = Message(
    "but lookahead parameters are not specified",
    "model instance lookahead parameters are",
    "Please set executor_lookahead_window_size",
    runtime="tensorrt-llm",
)
OTHER_DRAFT_LENGTH = Message("Assertion failed: {} != {} ({:text}/lookaheadDecodingLayer.cpp", runtime="tensorrt-llm")

_SIZES = ("lookahead_window_size", "lookahead_ngram_size", "lookahead_verification_set_size")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NOT_SET, OTHER_DRAFT_LENGTH],
    versions=Span("0.19"),
    examples=[
        Example(
            built("0.19.0") + served(decoding_mode="lookahead"),
            expect="Lookahead decoding is used without its three sizes",
        ),
        Example(
            failed("47 != 83 (/app/cpp/tensorrt_llm/layers/lookaheadDecodingLayer.cpp:120)"),
            expect="do not give the max_draft_len",
        ),
        Example(built("0.19.0") + served(decoding_mode="lookahead", **dict.fromkeys(_SIZES, "4")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    lookahead = among(backend.parameter("decoding_mode"), "lookahead")
    unset = next(filter(None, map(backend.unset, _SIZES)), None)
    if subject.symptoms(OTHER_DRAFT_LENGTH):
        yield error(
            title="The three lookahead sizes do not give the max_draft_len that the engine was built for",
            explanation="The runtime works the draft length out from the window, the n-gram size and the verification "
            "set, and compares it with the engine's.",
            fix="Set the three lookahead parameters to the values from which --max_draft_len was computed, or rebuild.",
            evidence=[],
        )
    elif subject.confirmed or (lookahead and unset):
        yield error(
            title="Lookahead decoding is used without its three sizes",
            explanation="The backend has no defaults for the window, n-gram and verification set sizes.",
            fix="Set lookahead_window_size, lookahead_ngram_size and lookahead_verification_set_size in the LLM's "
            "config.pbtxt, to the values that max_draft_len was built for.",
            evidence=[lookahead, unset],
            certainty=LIKELY,
        )
