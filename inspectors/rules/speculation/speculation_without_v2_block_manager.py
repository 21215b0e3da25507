"""Speculative decoding is on without the block manager that it needs.

vLLM's V2 block manager is the default only from 0.6.3.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("Speculative decoding requires usage of the V2 block manager", runtime="vllm")


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.4.2", before="0.6.3"),
    examples=[
        Example(
            vllm("--speculative-model org/draft", "0.5.4"),
            expect="Speculative decoding is on without the V2 block manager",
        ),
        Example(
            "ValueError: Speculative decoding requires usage of the V2 block manager. Enable it with "
            "--use-v2-block-manager.",
            expect="Speculative decoding is on without the V2 block manager",
        ),
        Example(vllm("--speculative-model org/draft --use-v2-block-manager", "0.5.4"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    draft, launch = setup.given("speculative_model"), setup.lacks("use_v2_block_manager")
    if subject.confirmed or (draft and launch):
        yield error(
            certainty=LIKELY,
            title="Speculative decoding is on without the V2 block manager",
            explanation="This release reserves slots for draft tokens only with that manager.",
            fix="Add --use-v2-block-manager.",
            evidence=[draft, launch],
        )
