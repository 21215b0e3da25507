"""An EAGLE-3 head is run with the first EAGLE algorithm.

The server starts and its answers are right, but speculation only costs time. The head is recognised by its name.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, among, editable
from inspectors.diagnosis.context.speculation import speculation
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Subject, rule, warning

DRAFT_PATH = "speculative_draft_model_path speculative_draft_model speculative_draft"


@rule(
    runtimes=["sglang"],
    examples=[
        Example(
            sglang("--speculative-algorithm EAGLE --speculative-draft-model-path org/model-EAGLE3"),
            expect="--speculative-algorithm is EAGLE, and the draft model's name says EAGLE-3",
        ),
        Example(sglang("--speculative-algorithm EAGLE --speculative-draft-model-path eagle3/model-EAGLE"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    algorithm, draft = among(speculation(setup), "eagle"), setup.given(DRAFT_PATH)
    if algorithm and draft and "eagle3" in PurePosixPath(draft.text).name.lower():
        yield warning(
            certainty=LIKELY,
            title="--speculative-algorithm is EAGLE, and the draft model's name says EAGLE-3",
            explanation="An EAGLE-3 head needs hidden states from three layers. Given only one layer's, its drafts are "
            "rejected and serving slows.",
            fix="Set --speculative-algorithm to EAGLE3.",
            evidence=[algorithm, draft],
            patch=edits.change(editable(algorithm), "EAGLE3"),
        )
