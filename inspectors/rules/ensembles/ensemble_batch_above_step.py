"""An ensemble allows a larger batch than one of its steps.

A step whose `max_batch_size` is 0 does not batch, and sets no limit.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

BATCH_ABOVE_STEP = Message(
    Wording(
        " allows maximum batch size ",
        pattern=r"""ensemble (?P<model>[^\s',\"]{1,200}) allows maximum batch size (?P<size>\d+), but it contains model (?P<step>[^\s',\"]{1,200}) which only allows +maximum batch size to be (?P<most>\d+)""",
    ),
    runtime="triton",
    sign=EnsembleSign.BATCH_ABOVE_STEP,
)

_ADVICE: dict[AnySign, Advice] = {
    EnsembleSign.BATCH_ABOVE_STEP: Advice(
        "The ensemble {model} has max_batch_size {size}, but its step {step} allows only {most}",
        "Triton passes a batch through whole, so it does not load the ensemble.",
        "Set max_batch_size to {most} or less in the ensemble, or raise it to {size} in every step. In templates it "
        "is triton_max_batch_size.",
        sure=True,
    )
}


@rule(
    Scope.DEPLOYMENT,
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
    foreseen = [symptom for symptom in subject.symptoms(*_ADVICE) if not symptom.logged]
    tightest = sorted(foreseen, key=lambda symptom: -int(symptom.details["most"]))
    limits = {symptom.details["model"]: symptom.details["most"] for symptom in tightest}
    lowered = [
        edits.Edit(model.batch_evidence, r"(max_batch_size\s*:\s*)\w+", rf"\g<1>{limits[model.name]}")
        for model in subject.deployment.models
        if model.name in limits and model.name and model.batch_evidence
    ]
    logged = [symptom for symptom in subject.symptoms(*_ADVICE) if symptom.logged]
    for problem in advise(subject, _ADVICE, among=[*logged, *tightest[::-1]]):
        yield problem._replace(patch=lowered or None)
