"""An ensemble's step asks for a version of its model that is not loaded.

A step that leaves out `model_version` asks for version 0, not for the latest. And by default only a model's highest
version is loaded, so a step that is pinned to 1 breaks when a folder 2 appears.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.context.repository import Repository, listed_versions
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, rule
from inspectors.facts.served import EnsembleStep

STEP_VERSION_ABSENT = Message(
    "ensemble '{model:text}' depends on '{step:text}' whose required version {asked}", runtime="triton"
)


def _use_latest(asking: EnsembleStep) -> Edit:
    if asking.version_evidence:
        return Edit(asking.version_evidence, r"(model_version\s*:\s*)\d+", r"\g<1>-1")
    name = r"""([ \t]*)model_name\s*:\s*["'][^"']*["'],?(\r?\n)?"""
    return Edit(asking.evidence, name, r"\g<0>\1model_version: -1\2")


def _absent_versions(subject: Subject) -> Iterator[PredictedFault]:
    repository = Repository(subject)
    for model in subject.deployment.models:
        for each in model.steps:
            versions = repository.loaded_versions(each.model)
            if each.version not in (None, -1, *versions) and (versions or not each.version_evidence):
                yield PredictedFault(
                    model.name,
                    each.version_evidence or each.evidence,
                    patch=_use_latest(each),
                    step=each.model,
                    asked=each.version,
                    present=listed_versions(versions),
                )


def _writes_zero(subject: Subject, name: str) -> bool:
    steps = (each for model in subject.deployment.models for each in model.steps if each.model == name)
    return any(each.version == 0 and each.version_evidence for each in steps)


_FILES = {"models/ranker/2/model.py": "", "models/chain/1/notes.txt": "empty"}


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
        Example(
            triton_log("Invalid argument: ensemble 'chain' depends on 'ranker' whose required version 3 is not loaded"),
            expect="chain asks for version 3 of ranker",
        ),
        Example(config() | ensemble(step(version="model_version: 1")), expect=None),
        Example(config() | ensemble() | _FILES, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (fault := load_fault(subject, subject.symptoms(STEP_VERSION_ABSENT), _absent_versions(subject))):
        return
    title = (
        f"{fault['model'] or 'The ensemble'} asks for version {fault['asked']} of {fault['step']}, which is not loaded"
    )
    if fault["asked"] == "0" and not _writes_zero(subject, fault["step"]):
        title = f"The step for {fault['step']} in {fault.model} has no model_version, so it asks for version 0"
        explanation = (
            "A step without model_version means version 0, not the latest, and Triton does not load the ensemble."
        )
    elif fault["present"]:
        explanation = (
            f"Its folders and version_policy load only version {fault['present']}, so Triton does not load the "
            "ensemble."
        )
    else:
        explanation = "Only a model's highest version is loaded unless its version_policy says otherwise."
    yield fault.error(
        title=title,
        explanation=explanation,
        fix="Set model_version: -1 in each step of the ensemble, which takes the latest version.",
    )
