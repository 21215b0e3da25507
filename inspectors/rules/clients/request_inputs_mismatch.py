"""A request leaves out a required input, or names a tensor that the model does not have.

`/infer` takes a list of `inputs`. `/generate` takes each input as a key of its own, and takes other keys as parameters.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error, config, request, sent, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.vocabulary import AnySign

TENSOR_UNKNOWN = Message(
    Wording(
        "unexpected inference ",
        then=r"(?P<side>input|output) \\?'(?P<tensor>[^'\\]{1,200})\\?' for model \\?'(?P<model>[^'\\]{1,200})\\?'",
    ),
    runtime="triton",
    sign=ClientSign.TENSOR_UNKNOWN,
)
INPUTS_MISSING = Message(
    Wording(
        " inputs for model ",
        pattern=r"expected (?:number of inputs between )?(?P<least>\d+) (?:inputs|and \d+) but got (?P<given>\d+) "
        r"inputs for model \\?'(?P<model>[^'\\]{1,200})\\?'(?:.{0,2000}?missing required input\(s\) "
        r"\[(?P<missing>[^\]]+)\])?",
    ),
    runtime="triton",
    sign=ClientSign.INPUTS_MISSING,
)
PARAMETER_TYPE = Message(
    Wording(" has invalid type. It should be either ", pattern="parameter '(?P<key>[^']{1,200})' has invalid type"),
    runtime="triton",
)
NO_INPUTS = Message("Unable to parse 'inputs': attempt to access", runtime="triton")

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
    PARAMETER_TYPE: Advice(
        "{key} is no input of the model, and its value is not one that a parameter may have",
        "The generate endpoint passes unknown keys on as parameters, which cannot be lists or objects, nor fractions "
        "in older releases.",
        "Use the input's exact name from config.pbtxt, or remove {key}. The vLLM backend takes such values as a JSON "
        "string in sampling_parameters.",
    ),
    NO_INPUTS: Advice(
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
    examples=[
        Example(config() | request(sent("x")), expect="The request names the input x, which ranker does not have"),
        Example(
            _generate('{"text_input": "Hello"}'), expect="The request leaves out max_tokens, which ranker requires"
        ),
        Example(
            client_error("expected 2 inputs but got 1 inputs for model 'ranker'"),
            expect="The request has 1 inputs, but ranker requires 2",
        ),
        Example(
            "{\"error\":\"parameter 'stop' has invalid type. It should be either 'int', 'bool', or 'string'.\"}",
            expect="stop is no input of the model",
        ),
        Example(config() | request(sent()), expect=None),
        Example(_generate('{"text_input": "Hello", "parameters": {"max_tokens": 9}}'), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, at_load=False)
