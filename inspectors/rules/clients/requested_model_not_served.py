"""A client asks for a model, or a version, that the server does not serve.

When the log also shows a failure to load, this is its consequence, and only a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, Details, advise
from inspectors.diagnosis.examples.repository import client_error, config, request, sent
from inspectors.diagnosis.rule import WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.units import listed
from inspectors.facts.vocabulary import AnySign

_LOAD = "curl -X POST localhost:8000/v2/repository/models/$NAME/load\n"
_LIST = "POST /v2/repository/index lists the models and their states."
_ADVICE: dict[AnySign, Advice] = {
    ClientSign.MODEL_UNKNOWN: Advice(
        "A request asks for the model {model}, which the server does not know",
        (
            "The parameter {parameter} passes that name on.",
            "With --model-control-mode={mode}, a model is unknown until it is loaded by name.",
            "The models here are {served}.",
            "A model goes by its folder's name in the repository, and is unknown until it is loaded.",
        ),
        (
            "Set {parameter} to the name of the model's folder.",
            "Add --load-model={model} to the launch for --model-control-mode={mode}, or POST "
            "/v2/repository/models/{model}/load.",
            f"Use the folder's name in the URL or as the client's model name. {_LIST} A model that was added after "
            "the start needs a restart or a load.",
        ),
    ),
    ClientSign.VERSION_UNKNOWN: Advice(
        "A request asks for version {asked} of {model}, which is not loaded",
        ("Only version {present} is.", "By default only a model's highest version is loaded."),
        "Leave the version out of the request. Or serve every version with version_policy { all { } }.",
    ),
    ClientSign.MODEL_NOT_READY: Advice(
        "A request asks for {model}, which is not ready",
        "It failed to load, is still loading, or was never loaded under that name.",
        f"{_LIST} Correct the reason that it gives, and wait for /v2/models/{{model}}/ready.",
    ),
    ClientSign.CONTROL_REFUSED: Advice(
        "A client loads or unloads a model, but the server is not in explicit control mode",
        "The other modes refuse those calls. The message speaks of polling even when polling is off.",
        "Start tritonserver with --model-control-mode=explicit, and --load-model for the models to load at the start.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        config() | {"ask.log": '{"error":"Request for unknown model: \'rank\' is not found"}'},
        config() | {"models/ranker/2/model.py": "", "ask.sh": "curl host:8000/v2/models/ranker/versions/1/infer"},
        client_error("Request for unknown model: 'ranker' has no available versions"),
        client_error("explicit model load / unload is not allowed if polling is enabled"),
        _LOAD + "tritonserver --model-repository /models --model-control-mode=poll",
    ],
    silent=[
        _LOAD + "tritonserver --model-repository /models --model-control-mode=explicit",
        config() | request(sent(), model="other"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    deployment = subject.deployment
    names = [
        name
        for name in dict.fromkeys([m.name for m in deployment.models] + [m.model for m in deployment.loads])
        if name
    ]

    def context(details: Details) -> Details:
        asked, mode = details.get("model"), subject.settings.get("model_control_mode", Origin.LAUNCH)
        passing = [s for s in subject.settings.of(Origin.PARAMETER) if s.value == asked and s.name.endswith("name")]
        if asked in names:
            return {"mode": mode.text} if mode and mode.text.lower() == "explicit" else {}
        return {"parameter": passing[0].name} if passing else {"served": listed(names[:6])} if names else {}

    failed = deployment.outcome == "failed" or any(s.sign.fails and s.survived for s in deployment.symptoms)
    for alarm in advise(subject, _ADVICE, context, at_load=False):
        yield alarm._replace(severity=WARNING) if failed else alarm
