"""A model has no numbered version folder that its version policy accepts.

Every model needs one, even an ensemble, whose folder stays empty. Git and uploads drop empty folders, so before launch
it is reported only where the other models kept theirs, or where the model's file is evidently in the wrong place.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault, load_fault
from inspectors.diagnosis.context.repository import Repository, about_real_models, folder_listing, listed_versions
from inspectors.diagnosis.examples.common import pbtxt, triton_log
from inspectors.diagnosis.examples.repository import config, ensemble
from inspectors.diagnosis.rule import ERROR, WARNING, Example, Message, Problem, Scope, Subject, rule
from inspectors.diagnosis.symptoms.repository import NO_MODEL_VERSION
from inspectors.facts.served import ServedModel
from inspectors.facts.topics.repository import ModelFolder

VERSION_NOT_PRESENT = Message(
    "version {asked} is specified for model '{model:text}', but the version directory is not present", runtime="triton"
)

_MISNAMED_VERSION = re.compile(r"(?:v|version)[-_]?\d+|0\d+|latest", re.IGNORECASE)


def _unmet_policies(repository: Repository) -> list[PredictedFault]:
    return [
        PredictedFault(
            folder.name,
            model.policy.evidence or model.evidence,
            asked=model.policy.specific[0],
            present=listed_versions(folder.versions),
        )
        for folder, model in repository.models_to_load()
        if folder.versions and model.policy.specific and not model.policy.chosen(folder.versions)
    ]


def _absent_version(fault: ModelFault) -> Problem:
    title = f"The version_policy of {fault.model} asks for version {fault['asked']}"
    title += f", but its folder has only {fault['present']}" if fault["present"] else ", which has no folder"
    return fault.error(
        title=title,
        explanation="A specific policy loads only the versions that it lists.",
        fix="List a version that exists in version_policy, or delete the policy to load the latest, or create the "
        f"version folder {fault.model}/{fault['asked']}.",
    )


def _has_its_file(folder: ModelFolder, model: ServedModel) -> bool:
    return any(f"{version}/{model.filename}" in folder.entries for version in folder.versions)


def _others_are_whole(repository: Repository, own: ModelFolder) -> bool:
    """Every other model has a version folder, with the model's file or as an empty folder that came through."""
    others = [(folder, model) for folder, model in repository.placed if folder.root == own.root and folder is not own]
    if not all(folder.versions for folder, _ in others):
        return False
    keeps_empty_folders = any(not folder.files(str(version)) for folder, _ in others for version in folder.versions)
    have_files = [_has_its_file(folder, model) for folder, model in others if model.filename]
    return keeps_empty_folders or (bool(have_files) and all(have_files))


def _without_versions(repository: Repository) -> Iterator[PredictedFault]:
    for folder, model in repository.models_to_load():
        if folder.versions:
            continue
        if misnamed := next(filter(_MISNAMED_VERSION.fullmatch, folder.subfolders), None):
            yield PredictedFault(folder.name, folder_listing(folder), misnamed=misnamed)
        elif model.filename in folder.entries:
            yield PredictedFault(folder.name, folder_listing(folder), beside=model.filename)
        elif (model.steps or model.serves_llm) and _others_are_whole(repository, folder):
            yield PredictedFault(folder.name, folder_listing(folder))


def _no_version_folder(fault: ModelFault) -> Problem:
    if fault["misnamed"]:
        explanation = (
            f"A version folder's name is a plain number with no leading zero, so {fault['misnamed']} is passed over."
        )
        fix = f"Rename {fault.model}/{fault['misnamed']} to {fault.model}/1."
    elif fault["beside"]:
        explanation = f"Its {fault['beside']} lies beside the config, and Triton looks only in numbered folders."
        fix = f"Create the folder {fault.model}/1 and move {fault['beside']} into it."
    else:
        explanation = "Every model needs a numbered folder, even an ensemble, and git drops empty folders."
        fix = (
            f"Create the folder {fault.model}/1 in the repository, with the model's file if it has one. An empty one "
            "needs a .gitkeep to survive git or a bucket."
        )
    return fault.error(
        title=f"{fault['model'] or 'The model'} has no version folder that Triton can load",
        explanation=explanation,
        fix=fix,
    )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            triton_log("at least one version must be available under the version policy of model 'ensemble'"),
            expect="ensemble has no version folder that Triton can load",
        ),
        Example(
            config() | {"models/ranker/model.py": ""}, expect="Create the folder ranker/1 and move model.py into it"
        ),
        Example(config() | {"models/ranker/v1/model.py": ""}, expect="Rename ranker/v1 to ranker/1"),
        Example(
            config() | ensemble() | {"models/ranker/1/model.py": ""},
            expect="chain has no version folder that Triton can load",
        ),
        Example(
            config(extra="version_policy { specific { versions: [ 2 ] } }") | {"models/ranker/1/model.py": ""},
            expect="The version_policy of ranker asks for version 2",
        ),
        Example(
            triton_log("version 2 is specified for model 'ranker', but the version directory is not present"),
            expect="asks for version 2, which has no folder",
        ),
        Example(pbtxt(), expect=None),
        Example(config() | ensemble(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    repository = Repository(subject)
    lines = about_real_models(subject.symptoms(NO_MODEL_VERSION))
    if by_policy := load_fault(subject, subject.symptoms(VERSION_NOT_PRESENT), _unmet_policies(repository)):
        models = {line.details["model"] for line in by_policy.lines} | {each.model for each in by_policy.predicted}
        caused = [line for line in lines if line.details.get("model") in models]
        lines = [line for line in lines if line not in caused]
        problem = _absent_version(by_policy)
        others_are_served = not caused and not by_policy.predicted
        yield problem._replace(severity=WARNING if others_are_served else ERROR, evidence=[*problem.evidence, *caused])
    if fault := load_fault(subject, lines, _without_versions(repository)):
        yield _no_version_folder(fault)
