"""Kubernetes evicted the pod for the disk space or the memory that it used.

Weights that are downloaded into the container's own file system or an emptyDir count as ephemeral storage.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.containers import failures
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.symptom import detail

EVICTED = Message(
    Wording("The node was low on resource: ", then="(?P<resource>ephemeral-storage|memory)"),
    Wording("ephemeral local storage usage exceeds the total limit of containers ", then=r"(?P<limit>\d+\w*)"),
    Wording("exceeded its local ephemeral storage limit ", then=r"\\?\"(?P<limit>\w+)"),
    Wording("Usage of EmptyDir volume ", then=r"\\?\"(?P<volume>[\w.-]+)\\?\" exceeds the limit \\?\"(?P<limit>\w+)"),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Warning  Evicted  kubelet  The node was low on resource: ephemeral-storage.",
            expect="The pod was evicted: the node ran out of ephemeral storage",
        ),
        Example(
            "Message: Pod ephemeral local storage usage exceeds the total limit of containers 10Gi.",
            expect="The pod was evicted: it used more than its 10Gi of ephemeral storage",
        ),
        Example(
            'Message: Usage of EmptyDir volume "cache" exceeds the limit "20Gi".',
            expect="The pod was evicted: it used more than its 20Gi of ephemeral storage",
        ),
        Example(
            "Message: The node was low on resource: memory.", expect="The pod was evicted: the node ran out of memory"
        ),
        Example(pod(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.symptoms(EVICTED)):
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
    yield error(
        title=f"The pod was evicted: {cause}",
        explanation=why,
        fix=fix,
        evidence=seen,
        folds=failures(subject, r"\b137\b"),
    )
