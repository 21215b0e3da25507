"""A client asks for a model, or a version, that the server does not serve.

When the log also shows a failure to load, this is its consequence, and only a warning.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, Details, advise
from inspectors.diagnosis.examples.repository import client_error, config, request, sent
from inspectors.diagnosis.rule import WARNING, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.units import listed
from inspectors.facts.vocabulary import AnySign

MODEL_UNKNOWN = Message(
    Wording("Request for unknown model: ", then=r"\\?'(?P<model>[^'\\]{1,200})\\?' is not found"), runtime="triton"
)
VERSION_UNKNOWN = Message(
    Wording(
        "Request for unknown model: ",
        pattern=r"model: \\?'(?P<model>[^'\\]{1,200})\\?' version (?P<asked>\d+) is not found",
    ),
    runtime="triton",
    sign=ClientSign.VERSION_UNKNOWN,
)
MODEL_NOT_READY = Message(
    Wording(
        "Request for unknown model: ",
        pattern=r"model: \\?'(?P<model>[^'\\]{1,200})\\?' (?:has no available versions|version \d+ is not at ready "
        r"state)",
    ),
    Wording("Failed for execute the inference request. Model '", then=r"(?P<model>[^'\\]{1,200})\\?' is not ready"),
    runtime="triton",
)
CONTROL_REFUSED = Message(
    "explicit model load / unload is not allowed", runtime="triton", sign=ClientSign.CONTROL_REFUSED
)

_LOAD = "curl -X POST localhost:8000/v2/repository/models/$NAME/load\n"
_LIST = "POST /v2/repository/index lists the models and their states."
_ADVICE: dict[AnySign, Advice] = {
    MODEL_UNKNOWN: Advice(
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
    MODEL_NOT_READY: Advice(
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
            client_error("explicit model load / unload is not allowed if polling is enabled"),
            expect="A client loads or unloads a model",
        ),
        Example(
            _LOAD + "tritonserver --model-repository /models --model-control-mode=poll",
            expect="A client loads or unloads a model",
        ),
        Example(_LOAD + "tritonserver --model-repository /models --model-control-mode=explicit", expect=None),
        Example(config() | request(sent(), model="other"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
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
    for problem in advise(subject, _ADVICE, context, at_load=False):
        yield problem._replace(severity=WARNING) if failed else problem
