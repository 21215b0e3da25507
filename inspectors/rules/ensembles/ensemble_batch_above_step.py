"""An ensemble allows a larger batch than one of its steps.

A step whose `max_batch_size` is 0 does not batch, and sets no limit.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.ensembles import steps_with_models
from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.facts.fact import Evidence

BATCH_ABOVE_STEP = Message(
    Wording(
        " allows maximum batch size ",
        pattern=rf"ensemble {bare('model')} allows maximum batch size (?P<size>\d+), but it contains model "
        rf"{bare('step')} which only allows +maximum batch size to be (?P<maximum>\d+)",
    ),
    runtime="triton",
)


def _smaller_steps(subject: Subject) -> Iterator[PredictedFault]:
    """The smallest step comes first, and the ensemble is lowered to its size."""
    steps = sorted(steps_with_models(subject), key=lambda each: each[2].max_batch_size or 0)
    limits: dict[Evidence, int] = {}
    for chain, _, model in steps:
        size, maximum = chain.max_batch_size or 0, model.max_batch_size or 0
        if 0 < maximum < size and chain.batch_evidence and model.batch_evidence:
            at = chain.batch_evidence
            patch = Edit(at, r"(max_batch_size\s*:\s*)\w+", rf"\g<1>{limits.setdefault(at, maximum)}")
            yield PredictedFault(
                chain.name, model.batch_evidence, at, patch=patch, step=model.name, size=size, maximum=maximum
            )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(config(batch=4) | ensemble(batch=8), expect="The ensemble chain has max_batch_size 8"),
        Example(
            triton_log(
                "ensemble chain allows maximum batch size 8, but it contains model ranker which only allows maximum "
                "batch size to be 4"
            ),
            expect="The ensemble chain has max_batch_size 8",
        ),
        Example(config(batch=16) | ensemble(batch=8), expect=None),
        Example(config(batch=0) | ensemble(batch=8), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if fault := load_fault(subject, subject.symptoms(BATCH_ABOVE_STEP), _smaller_steps(subject)):
        yield fault.error(
            title=f"The {fault.ensemble} has max_batch_size {fault['size']}, but its step {fault['step']} allows only "
            f"{fault['maximum']}",
            explanation="Triton passes a batch through whole, so it does not load the ensemble.",
            fix=f"Set max_batch_size to {fault['maximum']} or less in the ensemble, or raise it to {fault['size']} in "
            "every step. In templates it is triton_max_batch_size.",
            certainty=CERTAIN,
        )
