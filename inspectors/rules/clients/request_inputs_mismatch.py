"""A request leaves out a required input, or names a tensor that the model does not have.

`/infer` takes a list of `inputs`. `/generate` takes each input as a key of its own, and takes other keys as parameters.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error, config, request, sent, tensor
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.vocabulary import AnySign

_ADVICE: dict[AnySign, Advice] = {
    ClientSign.TENSOR_UNKNOWN: Advice(
        "The request names the {side} {tensor}, which {model} does not have",
        (
            "Its inputs are {allowed}.",
            "The names must be those of the served config, and change between template releases.",
        ),
        "Use the names that GET /v2/models/{model} lists. If a client or BLS script sends it, take that and the "
        "config.pbtxt from one release.",
    ),
    ClientSign.INPUTS_MISSING: Advice(
        (
            "The request leaves out {missing}, which {model} requires",
            "The request has {given} inputs, but {model} requires {least}",
        ),
        "Every input of the config must be sent, under its exact name, unless it is marked optional.",
        "Add the missing inputs to the request; GET /v2/models/{model}/config lists them. Or mark those that the "
        "model can do without as optional: true.",
    ),
    ClientSign.PARAMETER_TYPE: Advice(
        "{key} is no input of the model, and its value is not one that a parameter may have",
        "The generate endpoint passes unknown keys on as parameters, which cannot be lists or objects, nor fractions "
        "in older releases.",
        "Use the input's exact name from config.pbtxt, or remove {key}. The vLLM backend takes such values as a JSON "
        "string in sampling_parameters.",
    ),
    ClientSign.NO_INPUTS: Advice(
        "A request to /infer has no list of inputs",
        "That endpoint takes tensors. Plain keys such as text_input are for /generate.",
        'Post it to /v2/models/NAME/generate, or send "inputs" with a name, shape, datatype and data for each.',
    ),
}


def _generate(body: str) -> dict[str, str]:
    inputs = f"{tensor('text_input', 'STRING', '1')}, {tensor('max_tokens', 'INT32', '1')}"
    return config(takes=inputs) | {"ask.sh": f"curl localhost:8000/v2/models/ranker/generate -d '{body}'\n"}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        config() | request(sent("x")),
        _generate('{"text_input": "Hello"}'),
        client_error("expected 2 inputs but got 1 inputs for model 'ranker'"),
        "{\"error\":\"parameter 'stop' has invalid type. It should be either 'int', 'bool', or 'string'.\"}",
    ],
    silent=[config() | request(sent()), _generate('{"text_input": "Hello", "parameters": {"max_tokens": 9}}')],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE, at_load=False)
