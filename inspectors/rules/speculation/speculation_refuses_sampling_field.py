"""A request has a sampling field that speculative decoding does not support.

Only that request fails. In Edge-LLM, a request can turn speculative decoding off for itself.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, outside
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import chat, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.versions import Span

EDGE_REFUSED = Message("logit_bias is not supported while speculative decoding is enabled", runtime="edge-llm")
VLLM_REFUSED = Message("sampling parameters are not yet supported with speculative decoding", runtime="vllm")

_NGRAM = """--speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'"""


@rule(
    runtimes=["vllm", "edge-llm"],
    confirmed_by=[VLLM_REFUSED, EDGE_REFUSED],
    versions=Span(since="0.14", before="0.35"),
    fails_at=Stage.REQUEST,
    examples=[
        Example(vllm(_NGRAM) + chat(min_p=0.1), expect="The request uses min_p, logit_bias or min_tokens"),
        Example(
            "ValueError: The min_p and logit_bias sampling parameters are not yet supported with speculative decoding.",
            expect="The request uses min_p, logit_bias or min_tokens",
        ),
        Example(
            "[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] logit_bias is not supported while speculative decoding "
            "is enabled",
            expect="Set disable_spec_decode to true",
        ),
        Example(vllm(_NGRAM) + chat(min_p=0.0), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    min_p, draft = outside(setup.asked("min_p"), "0.0"), speculation(setup)
    if subject.symptoms(EDGE_REFUSED):
        yield error(
            title="A request has logit_bias while speculative decoding is on",
            explanation="This release cannot bias a draft's tokens.",
            fix="Set disable_spec_decode to true for that request, or remove logit_bias.",
            evidence=[],
        )
    elif subject.confirmed or (min_p and draft):
        yield error(
            certainty=LIKELY,
            title="The request uses min_p, logit_bias or min_tokens, which speculative decoding does not support",
            explanation="Draft tokens are verified without those settings, so the request is refused.",
            fix="Leave them out of the request, or start the server without --speculative-config.",
            evidence=[min_p, draft],
        )
