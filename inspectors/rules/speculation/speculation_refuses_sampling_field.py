"""A request has a sampling field that speculative decoding does not support.

The server goes on, and serves requests without that field.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, outside
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import chat, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("sampling parameters are not yet supported with speculative decoding", runtime="vllm")

_NGRAM = """--speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'"""


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.14", before="0.35"),
    fails_at=Stage.REQUEST,
    examples=[
        Example(vllm(_NGRAM) + chat(min_p=0.1), expect="The request uses min_p, logit_bias or min_tokens"),
        Example(
            "ValueError: The min_p and logit_bias sampling parameters are not yet supported with speculative decoding.",
            expect="The request uses min_p, logit_bias or min_tokens",
        ),
        Example(vllm(_NGRAM) + chat(min_p=0.0), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    min_p, draft = outside(setup.asked("min_p"), "0.0"), speculation(setup)
    if subject.confirmed or (min_p and draft):
        yield error(
            certainty=LIKELY,
            title="The request uses min_p, logit_bias or min_tokens, which speculative decoding does not support",
            explanation="Draft tokens are verified without those settings, so the request is refused.",
            fix="Leave them out of the request, or start the server without --speculative-config.",
            evidence=[min_p, draft],
        )
