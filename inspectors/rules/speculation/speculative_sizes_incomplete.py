"""Only a part of SGLang's three sizes for speculative decoding is given.

They are the number of steps, the top-k and the number of draft tokens.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, among
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, error, rule
from inspectors.facts.versions import Span


@rule(
    runtimes=["sglang"],
    versions=Span(since="0.4.10"),
    examples=[
        Example(
            sglang("--speculative-algorithm EAGLE --speculative-eagle-topk 1"),
            expect="--speculative-eagle-topk or --speculative-num-draft-tokens is set without --speculative-num-steps",
        ),
        Example(
            sglang("--speculative-algorithm EAGLE --speculative-eagle-topk 1 --speculative-num-steps 3"), expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    algorithm = among(speculation(setup), "eagle eagle3 nextn standalone")
    size = setup.given("speculative_eagle_topk speculative_num_draft_tokens")
    launch = setup.lacks("speculative_num_steps speculative_num_step")
    if algorithm and size and launch:
        yield error(
            certainty=LIKELY,
            title="--speculative-eagle-topk or --speculative-num-draft-tokens is set without --speculative-num-steps",
            explanation="SGLang chooses all three or none, and stops with a bare AssertionError when only some are "
            "given.",
            fix="Set all three, such as 3 steps, a top-k of 1 and 4 draft tokens; or leave all three out.",
            evidence=[algorithm, size, launch],
        )
