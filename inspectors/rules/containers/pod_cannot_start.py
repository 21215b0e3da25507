"""Kubernetes does not start the pod's container: a GPU, a volume, a Secret or the quota is in the way.

The server has no log then. The reason is in the events of the pod, or of its ReplicaSet.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.deployment import Outcome
from inspectors.facts.topics.containers import ContainerNotice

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
    fires=[
        _MISSING,
        "Warning  Failed  3s  kubelet  Error: couldn't find key token in Secret default/hub",
        "Message: Pod was rejected: Allocate failed due to no healthy devices present, which is unexpected",
        'Warning  FailedAttachVolume  Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) llm-0',
        'MountVolume.SetUp failed for volume "m" : hostPath type check failed: /data/m is not a directory',
        'Error creating: pods "llm-1" is forbidden: exceeded quota: gpus, requested: requests.nvidia.com/gpu=2',
    ],
    silent=[_MISSING + "Normal  Started  1s  kubelet  Started container llm"],
    sources=["https://github.com/kserve/kserve/issues/3409", "https://github.com/kubernetes/kubernetes/issues/96519"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    events = subject.symptoms(ContainerNotice.POD_BLOCKED, ContainerNotice.RUNNING)
    if not events or subject.deployment.outcome is not Outcome.UNKNOWN:
        return
    last = max(events, key=lambda each: each.evidence.line or 0)
    for pattern, cause, fix in _CAUSES:
        if found := re.search(pattern, last.evidence.text):
            title = f"The pod cannot start: {cause.format(*found.groups())}"
            yield Alarm(ERROR, CERTAIN, title, "Its container was never created, so the server never ran.", fix, [last])
            return
