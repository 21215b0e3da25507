"""A request leaves out a required input, or names a tensor that the model does not have.

`/infer` takes a list of `inputs`. `/generate` takes each input as a key of its own, and takes other keys as parameters.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.infer_requests import requests_with_models
from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault
from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.examples.repository import client_error, config, request, sent, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Stage, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import quoted
from inspectors.facts.fact import Evidence
from inspectors.facts.served import ServedModel
from inspectors.facts.settings import Origin
from inspectors.facts.topics.clients import InferRequest, ModelCall, SentTensor
from inspectors.facts.units import listed, plural

TENSOR_UNKNOWN = Message(
    Wording("unexpected inference ", then=rf"(?P<side>input|output) {quoted('tensor')} for model {quoted('model')}"),
    runtime="triton",
)
INPUTS_MISSING = Message(
    Wording(
        " inputs for model ",
        pattern=r"expected (?:number of inputs between )?(?P<minimum>\d+) (?:inputs|and \d+) but got "
        rf"(?P<given>\d{{1,9}}) inputs for model {quoted('model')}(?:.{{0,2000}}?missing required input\(s\) "
        r"\[(?P<missing>[^\]]+)\])?",
    ),
    runtime="triton",
)
PARAMETER_TYPE = Message(
    Wording(" has invalid type. It should be either ", pattern=r"parameter '(?P<key>[^']{1,200})' has invalid type"),
    runtime="triton",
)
NO_INPUTS = Message("Unable to parse 'inputs': attempt to access", runtime="triton")


def _unknown_inputs(asked: InferRequest, model: ServedModel) -> list[SentTensor]:
    return [given for given in asked.tensors if model.whole and given.name not in model.inputs]


def _unknown_tensor(subject: Subject) -> Iterator[Problem]:
    predicted = [
        PredictedFault(
            model.name,
            unknown[0].evidence,
            side="input",
            tensor=unknown[0].name,
            allowed=listed(list(model.inputs[:8])),
        )
        for asked, model in requests_with_models(subject)
        if (unknown := _unknown_inputs(asked, model))
    ]
    if fault := ModelFault(subject.symptoms(TENSOR_UNKNOWN), predicted):
        explanation = "The names must be those of the served config, and change between template releases."
        if fault["allowed"]:
            explanation = f"Its inputs are {fault['allowed']}."
        yield fault.error(
            title=f"The request names the {fault['side']} {fault.tensor}, which {fault.model} does not have",
            explanation=explanation,
            fix=f"Use the names that GET /v2/models/{fault.model} lists. If a client or BLS script sends it, take that "
            "and the config.pbtxt from one release.",
        )


def _left_out(model: ServedModel, given: set[str], at: Evidence) -> Iterator[PredictedFault]:
    if missing := [wanted for wanted in model.takes if not wanted.optional and wanted.name not in given]:
        yield PredictedFault(model.name, at, missing[0].evidence, missing=listed([each.name for each in missing[:5]]))


def _left_out_of_generate_calls(subject: Subject) -> Iterator[PredictedFault]:
    calls, models = subject.records(ModelCall), Repository(subject).models
    if len({call.model for call in calls}) != 1:
        return
    for call in calls:
        keys = subject.settings.of(Origin.REQUEST)
        if "@" not in call.evidence.text:  # with it, curl takes the body from another file
            keys = [key for key in keys if key.evidence.source == call.evidence.source]
        if call.endpoint != "infer" and call.model in models and keys:
            given = {word for key in keys for word in key.name.split(".")}
            yield from _left_out(models[call.model], given, keys[0].evidence)


def _missing_inputs(subject: Subject) -> Iterator[Problem]:
    predicted = list(_left_out_of_generate_calls(subject))
    for asked, model in requests_with_models(subject):
        if asked.whole and not _unknown_inputs(asked, model):
            predicted += _left_out(model, {given.name for given in asked.tensors}, asked.tensors[0].evidence)
    if fault := ModelFault(subject.symptoms(INPUTS_MISSING), predicted):
        if fault["missing"]:
            title = f"The request leaves out {fault['missing']}, which {fault.model} requires"
        else:
            given = plural(int(fault["given"]), "input")
            title = f"The request has {given}, but {fault.model} requires {fault['minimum']}"
        yield fault.error(
            title=title,
            explanation="Every input of the config must be sent, under its exact name, unless it is marked optional.",
            fix=f"Add the missing inputs to the request; GET /v2/models/{fault.model}/config lists them. Or mark those "
            "that the model can do without as optional: true.",
        )


def _generate(body: str) -> dict[str, str]:
    inputs = f"{tensor('text_input', 'STRING', '1')}, {tensor('max_tokens', 'INT32', '1')}"
    return config(takes=inputs) | {"ask.sh": f"curl localhost:8000/v2/models/ranker/generate -d '{body}'\n"}


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(config() | request(sent("x")), expect="The request names the input x, which ranker does not have"),
        Example(
            _generate('{"text_input": "Hello"}'), expect="The request leaves out max_tokens, which ranker requires"
        ),
        Example(
            client_error("expected 2 inputs but got 1 inputs for model 'ranker'"),
            expect="The request has 1 input, but ranker requires 2",
        ),
        Example(
            "{\"error\":\"parameter 'stop' has invalid type. It should be either 'int', 'bool', or 'string'.\"}",
            expect="stop is not an input of the model",
        ),
        Example(
            client_error("unexpected inference output 'Z' for model 'ranker'"), expect="The request names the output Z"
        ),
        Example(
            client_error("Unable to parse 'inputs': attempt to access non-existing object member 'inputs'"),
            expect="has no list of inputs",
        ),
        Example(config() | request(sent()), expect=None),
        Example(_generate('{"text_input": "Hello", "parameters": {"max_tokens": 9}}'), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _unknown_tensor(subject)
    yield from _missing_inputs(subject)
    if fault := ModelFault(subject.symptoms(PARAMETER_TYPE)):
        yield fault.error(
            title=f"{fault['key']} is not an input of the model, and its value is not one that a parameter may have",
            explanation="The generate endpoint passes unknown keys on as parameters, which cannot be lists or objects, "
            "nor fractions in older releases.",
            fix=f"Use the input's exact name from config.pbtxt, or remove {fault['key']}. The vLLM backend takes such "
            "values as a JSON string in sampling_parameters.",
        )
    if fault := ModelFault(subject.symptoms(NO_INPUTS)):
        yield fault.error(
            title="A request to /infer has no list of inputs",
            explanation="That endpoint takes tensors. Plain keys such as text_input are for /generate.",
            fix='Post it to /v2/models/NAME/generate, or send "inputs" with a name, shape, datatype and data for each.',
        )
