"""The speculative algorithm needs a draft model, and the launch names none.

An EAGLE-3 head is a checkpoint of its own.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, among
from inspectors.diagnosis.context.speculation import SGLANG_DRAFT_PATH, speculation
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Stage, Subject, error, rule


@rule(
    runtimes=["sglang"],
    fails_at=Stage.START,
    examples=[
        Example(
            sglang("--speculative-algorithm EAGLE3"),
            expect="--speculative-algorithm is EAGLE3, without --speculative-draft-model-path",
        ),
        Example(sglang("--speculative-algorithm EAGLE3 --speculative-draft-model-path org/model-EAGLE3"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    algorithm, launch = among(speculation(setup), "eagle3"), setup.lacks(SGLANG_DRAFT_PATH)
    if algorithm and launch:
        yield error(
            certainty=LIKELY,
            title="--speculative-algorithm is EAGLE3, without --speculative-draft-model-path",
            explanation="SGLang then loads the target a second time as its own draft, and fails.",
            fix="Add --speculative-draft-model-path with an EAGLE-3 head trained for this model.",
            evidence=[algorithm, launch],
        )
