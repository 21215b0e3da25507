"""An ensemble's step asks for a version of its model that is not loaded.

A step that leaves out `model_version` asks for version 0, not for the latest. And by default only a model's highest
version is loaded, so a step that is pinned to 1 breaks when a folder 2 appears.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, Details, advise
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.vocabulary import AnySign

STEP_VERSION_ABSENT = Message(
    Wording(
        "' whose required version ",
        pattern=r"ensemble '(?P<model>[^']{1,200})' depends on '(?P<step>[^']{1,200})' whose required version "
        r"(?P<asked>\d+)",
    ),
    runtime="triton",
    sign=EnsembleSign.STEP_VERSION_ABSENT,
)


def _latest(symptom: Symptom) -> edits.Edit:
    if "omitted" in symptom.details:
        name = r"""([ \t]*)model_name\s*:\s*["'][^"']*["'],?(\r?\n)?"""
        return edits.Edit(symptom.evidence, name, r"\g<0>\1model_version: -1\2")
    return edits.Edit(symptom.evidence, r"(model_version\s*:\s*)\d+", r"\g<1>-1")


_ADVICE: dict[AnySign, Advice] = {
    EnsembleSign.STEP_VERSION_ABSENT: Advice(
        (
            "The step for {step} in {model} has no {omitted}, so it asks for version 0",
            "{model} asks for version {asked} of {step}, which is not loaded",
        ),
        (
            "A step without {omitted} means version 0, not the latest, and Triton does not load the ensemble.",
            "Its folders and version_policy load only version {present}, so Triton does not load the ensemble.",
            "Only a model's highest version is loaded unless its version_policy says otherwise.",
        ),
        "Set model_version: -1 in each step of the ensemble, which takes the latest version.",
        _latest,
    )
}
_FILES = {"models/ranker/2/model.py": "", "models/chain/1/notes.txt": "empty"}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(config() | ensemble(step(version="")), expect="The step for ranker in chain has no model_version"),
        Example(
            config() | ensemble(step(version="model_version: 1")) | _FILES,
            expect="chain asks for version 1 of ranker, which is not loaded",
        ),
        Example(
            triton_log("Invalid argument: ensemble 'chain' depends on 'ranker' whose required version 0 is not loaded"),
            expect="The step for ranker in chain has no model_version",
        ),
        Example(config() | ensemble(step(version="model_version: 1")), expect=None),
        Example(config() | ensemble() | _FILES, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    written = {step.model for model in subject.deployment.models for step in model.steps if step.version_evidence}

    def cause(details: Details) -> Details:
        return {"omitted": "model_version"} if details["asked"] == "0" and details["step"] not in written else {}

    yield from advise(subject, _ADVICE, cause)
