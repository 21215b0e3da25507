"""The model repository holds a folder that is not a model, such as `.ipynb_checkpoints`.

Triton tries to load every subfolder, hidden ones too, and by default it exits when one fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.repository import STRAY_NAME, Repository, folder_listing, folders_taken_for_models
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.topics.repository import ModelFolder


def _notebook_folders(subject: Subject) -> list[ModelFolder]:
    """Notebooks leave theirs where they are. The other kinds of stray folder come from packing a copy up."""
    repository = Repository(subject)
    if repository.named_models() is not None:
        return []
    return [each for each in repository.folders if each.root in repository.roots and each.name == ".ipynb_checkpoints"]


_CHECKPOINT = {"models/.ipynb_checkpoints/notes.txt": "notes"}


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(config() | _CHECKPOINT, expect="Triton takes the stray folder .ipynb_checkpoints in the repository"),
        Example(
            triton_log("at least one version must be available under the version policy of model '.ipynb_checkpoints'"),
            expect="Triton takes the stray folder .ipynb_checkpoints in the repository",
        ),
        Example(
            config()
            | _CHECKPOINT
            | {"go.sh": "tritonserver --model-repository models --model-control-mode explicit --load-model ranker"},
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    lines, folders = folders_taken_for_models(subject, STRAY_NAME), _notebook_folders(subject)
    if not lines and (not folders or subject.started):
        return
    name = shorten(lines[0].details["model"], 110) if lines else folders[0].name
    yield error(
        certainty=CERTAIN if lines else LIKELY,
        title=f"Triton takes the stray folder {name} in the repository for a model",
        explanation="It tries to load every subfolder, hidden ones too, and exits when one fails.",
        fix=f"Delete {name} from the repository, or move the models to a folder of their own. Or load them by name, "
        "with --model-control-mode=explicit and --load-model.",
        evidence=[*lines, *map(folder_listing, folders)],
    )
