"""`--model-repository` names a path that does not exist, or one that is a level too deep or too high.

It must be the folder whose subfolders are the models, as the server sees it: in a container, the mount's inner path.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import ModelFault
from inspectors.diagnosis.context.repository import REPOSITORY_NAME, VERSION_NAME, Repository, folders_taken_for_models
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.facts.fact import Evidence
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin

REPOSITORY_ABSENT = Message(
    Wording("failed to stat file ", pattern=rf"creating server: Internal - failed to stat file {bare('path')}"),
    "repository path is not a valid directory",
    runtime="triton",
)
REPOSITORY_UNSET = Message("--model-repository must be specified", runtime="triton")

_LAYOUT = "The layout is REPOSITORY/MODEL/config.pbtxt and REPOSITORY/MODEL/1/."


def _flags_naming_a_model(subject: Subject) -> Iterator[Evidence]:
    """The launch names a model's own folder, as it lies at hand."""
    folders = [folder for folder, _ in Repository(subject).placed if folder.versions and "/" in folder.path]
    tails = tuple("/" + "/".join(folder.path.split("/")[-2:]) for folder in folders)
    for setting in subject.settings.all("model_repository model_store model_repo", Origin.LAUNCH):
        if f"/{setting.text.rstrip('/')}".endswith(tails):
            yield setting.evidence


def _too_deep(subject: Subject) -> Iterator[Problem]:
    lines, flags = folders_taken_for_models(subject, VERSION_NAME), list(_flags_naming_a_model(subject))
    if lines or (flags and not subject.started):
        yield error(
            certainty=LIKELY,
            title="--model-repository points at one model's own folder, a level too deep",
            explanation=f"Triton then takes the version folder for a model. {_LAYOUT}",
            fix="Point --model-repository, or the mount, at the parent directory. To serve only this model, add "
            "--model-control-mode=explicit and --load-model.",
            evidence=[*lines, *flags],
        )


def _too_high(subject: Subject) -> Iterator[Problem]:
    if lines := folders_taken_for_models(subject, REPOSITORY_NAME):
        name = shorten(lines[0].details["model"], 80)
        yield error(
            certainty=LIKELY,
            title=f"--model-repository points a level too high, so Triton takes the folder {name} for a model",
            explanation=f"It finds no config or version folder directly in it. {_LAYOUT}",
            fix=f"Point --model-repository, or the mount, at the directory {name} itself.",
            evidence=lines,
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            "error: creating server: Internal - failed to stat file /models",
            expect="The model repository path /models does not exist for the server",
        ),
        Example(
            triton_log("Could not determine backend for model '1' with no backend in model configuration."),
            expect="--model-repository points at one model's own folder, a level too deep",
        ),
        Example(
            triton_log(
                "Could not determine backend for model 'model_repository' with no backend in model configuration."
            ),
            expect="--model-repository points a level too high",
        ),
        Example(
            config() | {"models/ranker/1/model.py": "", "go.sh": "tritonserver --model-repository=/srv/models/ranker"},
            expect="--model-repository points at one model's own folder, a level too deep",
        ),
        Example(
            "error: creating server: Invalid argument - repository path is not a valid directory",
            expect="is not a folder",
        ),
        Example("Error: --model-repository must be specified", expect="started without --model-repository"),
        Example(
            config() | {"models/ranker/1/model.py": "", "go.sh": "tritonserver --model-repository=/srv/models"},
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if fault := ModelFault(subject.symptoms(REPOSITORY_ABSENT)):
        title = "The model repository path is not a folder"
        if fault["path"]:
            title = f"The model repository path {fault['path']} does not exist for the server"
        yield fault.error(
            title=title,
            explanation="In a container the path is the one inside it, and the host's folder has to be mounted there.",
            fix="Mount the repository by its absolute path, as in -v $PWD/model_repository:/models, and pass "
            "--model-repository=/models.",
        )
    if fault := ModelFault(subject.symptoms(REPOSITORY_UNSET)):
        yield fault.error(
            title="tritonserver was started without --model-repository",
            explanation="The flag is required. A broken line continuation can cut it off.",
            fix="Pass --model-repository=/models, with the path as the server sees it.",
        )
    yield from _too_deep(subject)
    yield from _too_high(subject)
