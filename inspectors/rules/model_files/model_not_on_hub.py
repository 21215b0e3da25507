"""The model's name is neither a folder here nor a repository that the Hub will show.

The name is misspelt or lacks its organisation, the repository is private, or a relative path does not exist from the
server's working directory. The Hub answers 401 or 404 to all of these.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, is_outlived, model_name, named_model, wrapped
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.model_files import NO_SUCH_REPO


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Repository Not Found for url: https://huggingface.co/org/modle/resolve/main/config.json.",
            expect="The repository of org/modle is not found",
        ),
        Example(
            "OSError: llama-3 is not a local folder and is not a valid model identifier listed on "
            "'https://huggingface.co/models'",
            expect="The repository of llama-3 is not found",
        ),
        Example(
            "OSError: v9 is not a valid git identifier (branch name, tag name or commit id) that exists for this model "
            "name.",
            expect="The model has no revision named v9",
        ),
        Example(
            "Exception: The master of org/modle is not exist. Please check the model name or revision.",
            expect="The repository of org/modle is not found",
        ),
        Example("vllm serve org/model --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    seen = [each for each in subject.symptoms(NO_SUCH_REPO) if not is_outlived(subject, each)]
    if not seen:
        return
    name, revision = model_name(subject, seen), detail(seen, "revision")
    if revision and not detail(seen, "repo"):
        title, fix = f"The model has no revision named {revision}", "Give a branch, tag or commit that the model has."
    else:
        title = f"The repository of {name} is not found, and no local folder has that name"
        fix = (
            f"{'Check the spelling of the model id' if '/' in name else 'Give the full model id, as organisation/name'}"
            ". For a private repository set HF_TOKEN. For a local model give its absolute path, as the server sees it."
        )
    yield error(
        title=title,
        explanation="A name that is no existing folder is taken for a repository id, and the Hub hides private ones.",
        fix=fix,
        evidence=[*seen, named_model(subject)],
        folds=wrapped(subject, seen),
    )
