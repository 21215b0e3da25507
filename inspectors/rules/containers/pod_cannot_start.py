"""Kubernetes does not start the pod's container: a GPU, a volume, a Secret or the quota is in the way.

The server has no log then. The reason is in the events of the pod, or of its ReplicaSet.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.deployment import Outcome

POD_BLOCKED = Message(
    Wording("Allocate failed due to ", then="(?!.*GPU is lost).*which is unexpected"),
    "Multi-Attach error for volume",
    "hostPath type check failed: ",
    "is forbidden: exceeded quota: ",
    Wording("Error: couldn't find key ", pattern=r"find key \S+ in (?:Secret|ConfigMap) "),
    Wording(': secret "', then=r'[\w.-]{1,200}" not found'),
    Wording(': configmap "', then=r'[\w.-]{1,200}" not found'),
    fails=False,
)
RUNNING = Message(Wording("Started container", pattern="kubelet.* Started container"), fails=False)

_CAUSES = (
    (
        r"Allocate failed",
        "the node's device plugin could not give it a GPU",
        "Check that the device plugin's pod runs on that node and that nvidia-smi works there, then delete the failed "
        "pod. This also happens to pods that come back after a reboot before the plugin does.",
    ),
    (
        r"Multi-Attach",
        "its volume is attached to another node",
        "Use a ReadOnlyMany or ReadWriteMany volume for the weights, or one replica with strategy: Recreate.",
    ),
    (
        r"hostPath type check failed: (\S+)",
        "the node has no usable {}",
        "Create that path on the node, or keep the pod to the nodes that have it with a nodeSelector.",
    ),
    (
        r"exceeded quota: ([\w.-]+)",
        "it would exceed the namespace's quota {}",
        "Raise the quota or ask for less. A rolling update counts both pods; strategy: Recreate does not.",
    ),
    (
        r'(secret|configmap) "([\w.-]+)" not found',
        "the {} {} does not exist",
        "Create it in the pod's own namespace, or correct the name.",
    ),
    (
        r"find key (\S+) in (\w+ \S+)",
        "there is no key {} in {}",
        "Add that key, or name one that kubectl describe lists for it.",
    ),
)
_MISSING = 'Warning  Failed  3s  kubelet  Error: secret "hub" not found\n'


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_MISSING, expect="The pod cannot start: the secret hub does not exist"),
        Example(
            "Warning  Failed  3s  kubelet  Error: couldn't find key token in Secret default/hub",
            expect="The pod cannot start: there is no key token in Secret default/hub",
        ),
        Example(
            "Message: Pod was rejected: Allocate failed due to no healthy devices present, which is unexpected",
            expect="The pod cannot start: the node's device plugin could not give it a GPU",
        ),
        Example(
            'Warning  FailedAttachVolume  Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) llm-0',
            expect="The pod cannot start: its volume is attached to another node",
        ),
        Example(
            'MountVolume.SetUp failed for volume "m" : hostPath type check failed: /data/m is not a directory',
            expect="The pod cannot start: the node has no usable /data/m",
        ),
        Example(
            'Error creating: pods "llm-1" is forbidden: exceeded quota: gpus, requested: requests.nvidia.com/gpu=2',
            expect="The pod cannot start: it would exceed the namespace's quota gpus",
        ),
        Example(_MISSING + "Normal  Started  1s  kubelet  Started container llm", expect=None),
    ],
    sources=["https://github.com/kserve/kserve/issues/3409", "https://github.com/kubernetes/kubernetes/issues/96519"],
)
def check(subject: Subject) -> Iterator[Problem]:
    events = subject.symptoms(POD_BLOCKED, RUNNING)
    if not events or subject.deployment.outcome is not Outcome.UNKNOWN:
        return
    last = max(events, key=lambda each: each.evidence.line or 0)
    for pattern, cause, fix in _CAUSES:
        if found := re.search(pattern, last.evidence.text):
            title = f"The pod cannot start: {cause.format(*found.groups())}"
            yield error(
                title=title,
                explanation="Its container was never created, so the server never ran.",
                fix=fix,
                evidence=[last],
            )
            return
