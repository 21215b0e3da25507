"""A client asks for a model, or a version, that the server does not serve.

When the log also shows a failure to load, this is its consequence, and only a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault
from inspectors.diagnosis.context.repository import Repository, listed_versions
from inspectors.diagnosis.examples.repository import client_error, config, request, sent
from inspectors.diagnosis.rule import ERROR, WARNING, Example, Message, Problem, Scope, Stage, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import quoted
from inspectors.facts.deployment import Outcome
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin
from inspectors.facts.topics.clients import ModelCall
from inspectors.facts.units import listed

MODEL_UNKNOWN = Message(
    Wording("Request for unknown model: ", then=rf"{quoted('model')} is not found"), runtime="triton"
)
VERSION_UNKNOWN = Message(
    Wording("Request for unknown model: ", pattern=rf"model: {quoted('model')} version (?P<asked>\d+) is not found"),
    runtime="triton",
)
MODEL_NOT_READY = Message(
    Wording(
        "Request for unknown model: ",
        pattern=rf"model: {quoted('model')} (?:has no available versions|version \d+ is not at ready state)",
    ),
    Wording("Failed for execute the inference request. Model '", then=r"(?P<model>[^'\\]{1,200})\\?' is not ready"),
    runtime="triton",
)

_LIST = "POST /v2/repository/index lists the models and their states."
_UNKNOWN = {"ask.log": client_error("Request for unknown model: 'ranker' is not found")}


def _unknown_model(subject: Subject) -> Iterator[Problem]:
    if not (fault := ModelFault(subject.symptoms(MODEL_UNKNOWN))):
        return
    asked, deployment = fault.model, subject.deployment
    known = [model.name for model in deployment.models if model.name] + [load.model for load in deployment.loads]
    mode = subject.settings.get("model_control_mode", Origin.LAUNCH)
    parameters = subject.settings.of(Origin.PARAMETER)
    passing = next((each.name for each in parameters if each.value == asked and each.name.endswith("name")), None)

    explanation = "A model goes by its folder's name in the repository, and is unknown until it is loaded."
    fix = (
        f"Use the folder's name in the URL or as the client's model name. {_LIST} A model that was added after the "
        "start needs a restart or a load."
    )
    if asked in known:
        if mode and mode.text.lower() == "explicit":
            explanation = f"With --model-control-mode={mode.text}, a model is unknown until it is loaded by name."
            fix = (
                f"Add --load-model={asked} to the launch for --model-control-mode={mode.text}, or POST "
                f"/v2/repository/models/{asked}/load."
            )
    elif passing:
        explanation = f"The parameter {passing} passes that name on."
        fix = f"Set {passing} to the name of the model's folder."
    elif known:
        explanation = f"The models here are {shorten(listed(list(dict.fromkeys(known))[:6]), 110)}."
    yield fault.error(
        title=f"A request asks for the model {fault.model}, which the server does not know",
        explanation=explanation,
        fix=fix,
    )


def _unknown_version(subject: Subject) -> Iterator[Problem]:
    repository, predicted = Repository(subject), []
    for call in subject.records(ModelCall):
        versions = repository.loaded_versions(call.model)
        if versions and call.version is not None and call.version not in versions:
            predicted.append(
                PredictedFault(call.model, call.evidence, asked=call.version, present=listed_versions(versions))
            )
    if fault := ModelFault(subject.symptoms(VERSION_UNKNOWN), predicted):
        explanation = "By default only a model's highest version is loaded."
        if fault["present"]:
            explanation = f"The loaded versions are: {fault['present']}."
        yield fault.error(
            title=f"A request asks for version {fault['asked']} of {fault.model}, which is not loaded",
            explanation=explanation,
            fix="Leave the version out of the request. Or serve every version with version_policy { all { } }.",
        )


def _model_not_ready(subject: Subject) -> Iterator[Problem]:
    if fault := ModelFault(subject.symptoms(MODEL_NOT_READY)):
        yield fault.error(
            title=f"A request asks for {fault.model}, which is not ready",
            explanation="It failed to load, is still loading, or was never loaded under that name.",
            fix=f"{_LIST} Correct the reason that it gives, and wait for /v2/models/{fault.model}/ready.",
        )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            config() | {"ask.log": '{"error":"Request for unknown model: \'rank\' is not found"}'},
            expect="A request asks for the model rank, which the server does not know",
        ),
        Example(
            config() | {"models/ranker/2/model.py": "", "ask.sh": "curl host:8000/v2/models/ranker/versions/1/infer"},
            expect="A request asks for version 1 of ranker, which is not loaded",
        ),
        Example(
            client_error("Request for unknown model: 'ranker' has no available versions"),
            expect="A request asks for ranker, which is not ready",
        ),
        Example(
            config() | _UNKNOWN | {"go.sh": "tritonserver --model-repository /models --model-control-mode=explicit"},
            expect="Add --load-model=ranker",
        ),
        Example(
            config("bls", 'parameters { key: "model_name" value { string_value: "ranker" } }') | _UNKNOWN,
            expect="Set model_name to the name",
        ),
        Example(config() | request(sent(), model="other"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    survived_an_error = any(line.sign.fails and line.survived for line in subject.deployment.symptoms)
    load_failed = subject.deployment.outcome is Outcome.FAILED or survived_an_error
    for problem in (*_unknown_model(subject), *_unknown_version(subject), *_model_not_ready(subject)):
        yield problem._replace(severity=WARNING if load_failed else ERROR)
