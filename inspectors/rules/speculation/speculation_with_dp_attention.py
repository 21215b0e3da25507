"""Data-parallel attention is on beside a speculative algorithm that does not support it.

SGLang refuses to start with STANDALONE or NGRAM then.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, above, among, editable
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("speculative decoding does not support dp attention", runtime="sglang")


@rule(
    runtimes=["sglang"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.5.3"),
    examples=[
        Example(
            sglang("--enable-dp-attention --speculative-algorithm NGRAM"),
            expect="STANDALONE or NGRAM speculative decoding is combined with data-parallel attention",
        ),
        Example(
            "ValueError: Currently standalone speculative decoding does not support dp attention.",
            expect="STANDALONE or NGRAM speculative decoding is combined with data-parallel attention",
        ),
        Example(sglang("--enable-dp-attention --speculative-algorithm EAGLE"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    dp_attention = setup.given("enable_dp_attention") or above(setup.given("attn_dp_size"), 1)
    algorithm = among(speculation(setup), "standalone ngram")
    if subject.confirmed or (dp_attention and algorithm):
        yield error(
            certainty=LIKELY,
            title="STANDALONE or NGRAM speculative decoding is combined with data-parallel attention",
            explanation="SGLang does not support data-parallel attention with those two algorithms.",
            fix="Remove --enable-dp-attention (--attn-dp-size from 1.0), or use --speculative-algorithm EAGLE.",
            evidence=[dp_attention, algorithm],
            patch=edits.remove(editable(dp_attention)),
        )
