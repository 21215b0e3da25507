"""The model's name is neither a folder here nor a repository that the Hub will show.

The name is misspelt or lacks its organisation, the repository is private, or a relative path does not exist from the
server's working directory. The Hub answers 401 or 404 to all of these.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import failed_lookups, model_name, named_model
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.symptom import detail

NO_SUCH_REPO = Message(
    Wording(
        " is not exist. Please check the model name or revision",
        pattern=r"The [\w.-]+ of (?P<repo>[^\s{]+) is not exist",
        runtime="fastdeploy",
    ),
    Wording(
        "Repository Not Found for url",
        then=r"(?:.{0,40}?https?://[^/\s]+/(?:api/models/)?(?P<repo>[\w.-]+(?:/[\w.-]*\w)?))?",
        generic=True,
    ),
    Wording("RepositoryNotFoundError: ", generic=True),
    Wording(
        " is not a local folder and is not a valid model id",
        pattern=r"""[:,] (?P<repo>[^\s'"`]{1,300}) is not a local folder and is not a valid model id""",
        generic=True,
    ),
    Wording(
        " is not a valid git identifier",
        pattern=r"""[:,] (?P<revision>[^\s'"`]{1,300}) is not a valid git identifier""",
        generic=True,
    ),
)


@rule(
    Scope.DEPLOYMENT,
    supersedes=[
        "model-path-not-found",
        "hub-unreachable",
        "hub-lookups-delay-start",
        "model-type-unknown",
        "model-folder-incomplete",
        "tokenizer-not-loaded",
    ],
    examples=[
        Example(
            "Repository Not Found for url: https://huggingface.co/org/modle/resolve/main/config.json.",
            expect="The repository of org/modle is not found",
        ),
        Example(
            "OSError: llama-3 is not a local folder and is not a valid model identifier listed on "
            "'https://huggingface.co/models'",
            expect="Give the full model id",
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
    if not (lines := failed_lookups(subject, NO_SUCH_REPO)):
        return
    name, revision = model_name(subject, lines), detail(lines, "revision")
    if revision and not detail(lines, "repo"):
        title, fix = f"The model has no revision named {revision}", "Give a branch, tag or commit that the model has."
    else:
        title = f"The repository of {name} is not found, and no local folder has that name"
        fix = "Check the spelling of the model id." if "/" in name else "Give the full model id, as organisation/name."
        fix += (
            " For a private repository set HF_TOKEN. For a local model give its absolute path, as the server sees it."
        )
    yield error(
        title=title,
        explanation="A name that is no existing folder is taken for a repository id, and the Hub hides private ones.",
        fix=fix,
        evidence=[*lines, named_model(subject)],
        folds=earlier_errors(subject, lines),
    )
