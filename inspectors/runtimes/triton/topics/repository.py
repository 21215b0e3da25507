"""Triton: the model repository, its configs and its ensembles."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.symptom import Symptom
from inspectors.runtimes.topic import Topic
from inspectors.runtimes.triton.ensembles import ensemble_faults
from inspectors.runtimes.triton.layout import Repository


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    repository = Repository(deployment)
    yield from repository.faults()
    for ensemble in deployment.models:
        yield from ensemble_faults(ensemble, repository.models) if ensemble.steps else ()


TOPIC = Topic(predict=_predict)
