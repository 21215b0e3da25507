"""EAGLE drafts a tree of tokens, and the attention backend can verify only a chain.

In SGLang, a `--speculative-eagle-topk` above 1 makes a tree.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, above, among, editable
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message(
    "is unstable and produces incorrect results for paged attention",
    "only supports topk = 1 for speculative decoding",
    runtime="sglang",
)

_TREE = "--speculative-algorithm EAGLE --speculative-num-steps 3 --speculative-eagle-topk 4 "


@rule(
    runtimes=["sglang"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.5.5"),
    examples=[
        Example(sglang(_TREE + "--attention-backend trtllm_mha"), expect="--speculative-eagle-topk is above 1"),
        Example(
            "ValueError: trtllm_mha backend only supports topk = 1 for speculative decoding.",
            expect="--speculative-eagle-topk is above 1",
        ),
        Example(sglang(_TREE + "--attention-backend flashinfer"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    top_k = above(setup.given("speculative_eagle_topk"), 1) if speculation(setup) else None
    backend = among(setup.given("attention_backend"), "trtllm_mha")
    if subject.confirmed or (top_k and backend):
        yield error(
            certainty=LIKELY,
            title="--speculative-eagle-topk is above 1, which the attention backend or the page size does not allow",
            explanation="A tree of drafts needs a page size of 1 or the flashinfer backend. trtllm_mha and Spec V2 "
            "take no tree.",
            fix="Set --speculative-eagle-topk to 1, and --speculative-num-draft-tokens to --speculative-num-steps plus "
            "1.",
            evidence=[top_k, backend],
            patch=edits.change(editable(top_k), 1),
        )
