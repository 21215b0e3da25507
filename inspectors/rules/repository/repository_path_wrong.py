"""`--model-repository` names a path that does not exist, or one that is a level too deep or too high.

It must be the folder whose subfolders are the models, as the server sees it: in a container, the mount's inner path.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise, not_a_model
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.repository import CONFIG_MISSING, NO_BACKEND
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.repository import LayoutSign
from inspectors.facts.vocabulary import AnySign

REPOSITORY_ABSENT = Message(
    Wording(
        "failed to stat file ",
        pattern=r"""creating server: Internal - failed to stat file (?P<path>[^\s',\"]{1,200})""",
    ),
    "repository path is not a valid directory",
    runtime="triton",
)
REPOSITORY_UNSET = Message("--model-repository must be specified", runtime="triton")
MODEL_IN_TWO_REPOSITORIES = Message(
    Wording(
        "not unique across all model repositories",
        pattern="(?:model '(?P<model>[^']{1,200})': )?not unique across all model repositories",
    ),
    runtime="triton",
)

_LAYOUT = "The layout is REPOSITORY/MODEL/config.pbtxt and REPOSITORY/MODEL/1/."
_ADVICE: dict[AnySign, Advice] = {
    REPOSITORY_ABSENT: Advice(
        ("The model repository path {path} does not exist for the server", "The model repository path is no folder"),
        "In a container the path is the one inside it, and the host's folder has to be mounted there.",
        "Mount the repository by its absolute path, as in -v $PWD/model_repository:/models, and pass "
        "--model-repository=/models.",
    ),
    LayoutSign.REPOSITORY_IS_MODEL: Advice(
        "--model-repository points at one model's own folder, a level too deep",
        f"Triton then takes the version folder for a model. {_LAYOUT}",
        "Point --model-repository, or the mount, at the parent directory. To serve only this model, add "
        "--model-control-mode=explicit and --load-model.",
    ),
    REPOSITORY_UNSET: Advice(
        "tritonserver was started without --model-repository",
        "The flag is required. A broken line continuation can cut it off.",
        "Pass --model-repository=/models, with the path as the server sees it.",
    ),
    MODEL_IN_TWO_REPOSITORIES: Advice(
        "{model} is in more than one model repository",
        "Triton loads neither copy.",
        "Remove or rename one, or pass --model-namespacing=true.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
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
            config() | {"models/ranker/1/model.py": "", "go.sh": "tritonserver --model-repository=/srv/models"},
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    complaints = subject.symptoms(Sign.NO_MODEL_VERSION, NO_BACKEND, CONFIG_MISSING)
    deep, high = ([s for s in complaints if not_a_model(s) == kind] for kind in ("version", "nested"))
    foreseen = subject.symptoms(LayoutSign.REPOSITORY_IS_MODEL)
    yield from advise(subject, _ADVICE, among=[s for s in subject.symptoms(*_ADVICE) if not deep or s not in foreseen])
    if deep:
        title, explanation, fix = map(str, _ADVICE[LayoutSign.REPOSITORY_IS_MODEL][:3])
        yield error(certainty=LIKELY, title=title, explanation=explanation, fix=fix, evidence=[*deep, *foreseen])
    if high:
        name = shorten(high[0].details["model"], 80)
        yield error(
            certainty=LIKELY,
            title=f"--model-repository points a level too high, so Triton takes the folder {name} for a model",
            explanation=f"It finds no config or version folder directly in it. {_LAYOUT}",
            fix=f"Point --model-repository, or the mount, at the directory {name} itself.",
            evidence=high,
        )
