"""Triton: the container."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.containers import Container, ContainerSign
from inspectors.runtimes.topic import Topic, foretold
from inspectors.runtimes.triton.images import absent_backends, release_of

_LAST_WITH_LARGE_REGIONS = "23.07"
_PORT, _ABSENT = ContainerSign.PORT_IN_USE, ContainerSign.BACKEND_ABSENT


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    yield from absent_backends(deployment)
    # Older releases give each instance of a Python model 64 MB, which is all that Docker has.
    python = [model for model in deployment.models if model.backend == "python"]
    is_tuned = any(
        (each.name == "model_control_mode" and each.text == "explicit") or "shm-default-byte-size" in each.text
        for each in deployment.settings.of(Origin.LAUNCH)
    )
    for container in deployment.records_of(Container) if python[1:] and not is_tuned else ():
        if container.whole and not container.shm and (release_of(container) or "99") <= _LAST_WITH_LARGE_REGIONS:
            yield from (foretold(Sign.SHARED_MEMORY_FULL, model.evidence) for model in python)


TOPIC = Topic(
    predict=_predict,
)
