"""A whole model is given as the draft, in a release of vLLM that takes only heads and n-grams.

Without a `method`, a draft counts as a head when its name says so.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.context.speculation import whole_draft_model
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message(
    "Speculative decoding with draft model is not supported",
    "Draft model speculative decoding is not supported",
    runtime="vllm",
)


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.10", before="0.15"),
    examples=[
        Example(
            vllm("--speculative-config.model org/small", "0.11.0"),
            expect="Speculative decoding with a separate draft model is not supported from vLLM 0.10 to 0.14",
        ),
        Example(
            "NotImplementedError: Speculative decoding with draft model is not supported yet.",
            expect="Speculative decoding with a separate draft model is not supported from vLLM 0.10 to 0.14",
        ),
        Example(vllm("--speculative-config.model org/eagle-head", "0.11.0"), expect=None),
        Example(vllm("--speculative-config.model org/small"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    draft = whole_draft_model(setup)
    if subject.confirmed or draft:
        yield error(
            certainty=LIKELY,
            title="Speculative decoding with a separate draft model is not supported from vLLM 0.10 to 0.14",
            explanation="Support was removed with the V0 engine's speculation, and came back in 0.15.",
            fix="Upgrade to vLLM 0.15 or later, or use the ngram, eagle, eagle3 or mtp method in --speculative-config.",
            evidence=[draft],
        )
