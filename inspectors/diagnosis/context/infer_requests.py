"""KServe v2 requests, each with the Triton model that it is meant for."""

from collections.abc import Iterator

from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.rule import Subject
from inspectors.facts.served import ServedModel, Tensor
from inspectors.facts.topics.clients import InferRequest, ModelCall, SentTensor


def requests_with_models(subject: Subject) -> Iterator[tuple[InferRequest, ServedModel]]:
    """A request is for the one model that is called, or else for the only one that has the request's inputs."""
    models = Repository(subject).models
    called = {call.model for call in subject.records(ModelCall) if call.endpoint == "infer"}
    candidates = [model for name, model in models.items() if model.takes and (name in called or not called)]
    for request in subject.records(InferRequest):
        names = {tensor.name for tensor in request.tensors}
        fitting = [model for model in candidates if len(called) == 1 or names <= set(model.inputs)]
        if fitting and all(model is fitting[0] for model in fitting):
            yield request, fitting[0]


def matched_inputs(request: InferRequest, model: ServedModel) -> list[tuple[SentTensor, Tensor]]:
    """Each tensor of the request that the model has, with the config's entry for it."""
    by_name = {tensor.name: tensor for tensor in model.takes}
    return [(sent, by_name[sent.name]) for sent in request.tensors if sent.name in by_name]


def sent_tensors(subject: Subject) -> list[SentTensor]:
    return [sent for request in subject.records(InferRequest) for sent in request.tensors]
