"""Kubernetes evicted the pod for the disk space or the memory that it used.

Weights that are downloaded into the container's own file system or an emptyDir count as ephemeral storage.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import failures
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import (
    ContainerSign,
)


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "Warning  Evicted  kubelet  The node was low on resource: ephemeral-storage.",
        "Message: Pod ephemeral local storage usage exceeds the total limit of containers 10Gi.",
        'Message: Usage of EmptyDir volume "cache" exceeds the limit "20Gi".',
        "Message: The node was low on resource: memory.",
    ],
    silent=[pod()],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (seen := subject.symptoms(ContainerSign.EVICTED)):
        return
    limit, volume = detail(seen, "limit"), detail(seen, "volume")
    cause = f"it used more than its {limit} of ephemeral storage" if limit else "the node ran out of ephemeral storage"
    why = "Downloaded weights and compile caches fill the node's disk, unless they go to a persistent volume."
    other = (
        f"raise the sizeLimit of {volume}" if volume else "raise the ephemeral-storage limit and the node's disk size"
    )
    fix = f"Mount a PersistentVolumeClaim at the model cache (HF_HOME, /root/.cache/huggingface), or {other}."
    if volume and "shm" in volume:
        cause, why = f"its shared memory outgrew {limit}", "An emptyDir's sizeLimit is enforced by eviction."
        fix = f"Raise the sizeLimit of {volume}, the volume at /dev/shm, to 16Gi or more."
    if detail(seen, "resource") == "memory":
        cause, why = "the node ran out of memory", "A pod that uses more host RAM than it requests is evicted first."
        fix = "Set resources.requests.memory to what the server really uses, or choose a node with more RAM."
    yield Alarm(ERROR, CERTAIN, f"The pod was evicted: {cause}", why, fix, seen, folds=failures(subject, r"\b137\b"))
