"""The model's or the tokenizer's folder does not exist where the server runs.

A path that is no folder is taken for a Hub repository id, so the error speaks of the form of an id. In a container, the
usual reason is a path of the host, or a volume that is mounted somewhere else.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import failed_lookups, named_model
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.model_files import NO_SUCH_PATH
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail

_FORM = "HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/llama'.\n"


@rule(
    Scope.DEPLOYMENT,
    supersedes=[
        "hub-unreachable",
        "hub-lookups-delay-start",
        "model-type-unknown",
        "model-folder-incomplete",
        "tokenizer-not-loaded",
    ],
    examples=[
        Example(
            _FORM + "OSError: Can't load the configuration of '/models/llama'.",
            expect="The local path /models/llama does not exist where the server runs",
        ),
        Example(
            "OSError: Incorrect path_or_model_id: '/data/tokenizer'. Please provide either the path to a local folder",
            expect="The local path /data/tokenizer does not exist where the server runs",
        ),
        Example(
            "HFValidationError: Repo id must use alphanumeric chars or '-', '_', '.', max length is 96: ''.",
            expect="The model's or tokenizer's path is empty",
        ),
        Example(_FORM.replace("/models", "~/models"), expect="only a shell expands ~"),
        Example(_FORM.replace("/models", "s3://models"), expect="is neither a folder nor a Hub repo id"),
        Example(_FORM + "Loading safetensors checkpoint shards: 100% Completed | 4/4\n", expect=None),
        Example("ERROR Error retrieving safetensors: " + _FORM, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if not (lines := failed_lookups(subject, NO_SUCH_PATH)):
        return
    path = shorten(detail(lines, "path") or "", 160)
    title = f"The local path {path} does not exist where the server runs, so it is taken for a Hub repo id"
    fix = (
        "Give the absolute path of the folder that holds config.json. In a container, mount it and use the inner path."
    )
    if not path or "$" in path:
        value = f"the unfilled placeholder {path}" if path else "empty"
        title = f"The model's or tokenizer's path is {value}"
        fix = "Set the variable, or fill the template, with the folder's path or a Hub id."
    elif path.startswith("~"):
        fix = "Write the path out in full: only a shell expands ~, and not inside quotes."
    elif "://" in path or ("/" not in path and ":" in path):
        title = f"{path} is neither a folder nor a Hub repo id"
        fix = "Give a folder, or an id such as organisation/name."
    paths = [each for each in subject.settings if path and each.value == path and each.origin is not Origin.LOGGED]
    yield error(
        title=title,
        explanation="The loader looks for a local directory first. It found none, and the name is no valid repository "
        "id either.",
        fix=fix,
        evidence=[*lines, *paths[:2], None if paths else named_model(subject)],
        folds=earlier_errors(subject, lines),
    )
