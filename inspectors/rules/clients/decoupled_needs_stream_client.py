"""A client makes a unary call to a decoupled model.

A decoupled model may answer any number of times, and so may an ensemble that contains one. HTTP `/infer` and gRPC's
unary `ModelInfer` refuse it, even for a request that does not stream.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.ensembles import is_decoupled
from inspectors.diagnosis.context.model_faults import ModelFault, PredictedFault
from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.examples.repository import client_error, config, ensemble, request, sent
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Stage, Subject, rule
from inspectors.facts.topics.clients import ModelCall

UNARY_CALL = Message("t support models with decoupled transaction policy", runtime="triton")
SEVERAL_RESPONSES = Message("generate expects model to produce exactly 1 response", runtime="triton")


def _model(decoupled: str) -> dict[str, str]:
    return config(extra=f"model_transaction_policy {{ decoupled: {decoupled} }}")


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            _model("true") | ensemble() | request(sent("in"), model="chain"),
            expect="The client makes a plain infer call, but chain is decoupled",
        ),
        Example(
            client_error(
                "[StatusCode.UNIMPLEMENTED] ModelInfer RPC doesn't support models with decoupled transaction policy"
            ),
            expect="The client makes a plain infer call, but the model is decoupled",
        ),
        Example(
            '{"error":"generate expects model to produce exactly 1 response, use generate stream for model"}',
            expect="A request to /generate got several responses from a decoupled model",
        ),
        Example(_model("false") | request(sent()), expect=None),
        Example(_model("true") | {"ask.sh": "curl host:8000/v2/models/ranker/generate"}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    models = Repository(subject).models
    predicted = [
        PredictedFault(call.model, call.evidence)
        for call in subject.records(ModelCall)
        if call.endpoint == "infer" and call.model in models and is_decoupled(models[call.model], models)
    ]
    if fault := ModelFault(subject.symptoms(UNARY_CALL), predicted):
        yield fault.error(
            title=f"The client makes a plain infer call, but {fault.model} is decoupled",
            explanation="HTTP /infer and gRPC's ModelInfer expect exactly one response, so they refuse a decoupled "
            "model, or an ensemble that contains one.",
            fix="Use a gRPC stream (start_stream and async_stream_infer), or /generate_stream or /generate over HTTP. "
            "If nothing streams, set decoupled: false in model_transaction_policy instead.",
        )
    if fault := ModelFault(subject.symptoms(SEVERAL_RESPONSES)):
        yield fault.error(
            title="A request to /generate got several responses from a decoupled model",
            explanation="That endpoint returns exactly one response.",
            fix="Post it to /generate_stream, or send stream: false.",
        )
