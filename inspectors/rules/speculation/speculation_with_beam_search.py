"""Beam search is combined with speculative decoding.

Draft tokens continue a single sequence, and beam search keeps several.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import (
    Setup,
    above,
)
from inspectors.diagnosis.examples.features import failed, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

REFUSED = Message(
    "Can't use speculative decoding with beam search",
    "Beam width > 1 is not yet supported with speculative",
    runtime="tensorrt-llm",
)
REFUSED_BY_VLLM = Message(
    "Beam search not supported in speculative decoding", "Worker does not support beam search", runtime="vllm"
)


@rule(
    runtimes=["tensorrt-llm", "vllm"],
    confirmed_by=[REFUSED, REFUSED_BY_VLLM],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            served(max_beam_width=2) + request(beam_width=2, num_draft_tokens=4), expect="combined with beam search"
        ),
        Example(failed("Can't use speculative decoding with beam search"), expect="combined with beam search"),
        Example("AssertionError: Beam search not supported in speculative decoding", expect="without use_beam_search"),
        Example("vllm serve org/model --speculative-model org/draft --num-speculative-tokens 3", expect=None),
        Example(served() + request(beam_width=1, num_draft_tokens=4), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if subject.runs("vllm"):
        if subject.confirmed:
            yield error(
                title="Beam search is combined with speculative decoding",
                explanation="Draft tokens are verified against one sequence for each request.",
                fix="Send requests without use_beam_search, and with n and best_of at 1; or turn speculative decoding "
                "off.",
                evidence=[],
            )
        return
    setup = Setup.of(subject)
    beams, drafts = above(setup.asked("beam_width"), 1), setup.asked("num_draft_tokens")
    if subject.confirmed or (beams and drafts):
        yield error(
            title="Speculative decoding is combined with beam search",
            explanation="Draft tokens are verified against one beam only.",
            fix="Set beam_width and max_beam_width to 1, or turn speculative decoding off.",
            evidence=[beams, drafts],
            certainty=LIKELY,
        )
