"""No node can take the pod, so it stays Pending.

All of a pod's GPUs must be free on one node, and the node has to advertise them through NVIDIA's device plugin. In a
rolling update, the old pod keeps its GPUs until the new one is ready.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.deployment import Outcome
from inspectors.facts.topics.containers import (
    ContainerNotice,
)
from inspectors.facts.units import plural

_CAUSES = (
    (
        r"Insufficient (nvidia\.com/[\w.-]*\w)",
        "no node has enough free {}",
        "Check a node's allocatable GPUs with kubectl describe node. If it has none, install the NVIDIA device plugin "
        "or GPU Operator. If they are taken, free some or ask for fewer; during an update use strategy: Recreate, "
        "since the old pod still holds its GPUs.",
    ),
    (
        r"Insufficient ([\w-]+)",
        "no node has enough free {}",
        "Lower that entry of resources.requests, or add a larger node.",
    ),
    (
        r"PersistentVolumeClaim|volume node affinity",
        "its volume is not available",
        "Check the claim's storage class and zone with kubectl describe pvc.",
    ),
    (
        r"taint.{0,10}(?:nvidia|gpu)",
        "it does not tolerate the GPU nodes' taint",
        "Add a toleration for that taint to the pod's spec.",
    ),
    (
        r"affinity|selector",
        "no node matches its selector",
        "Correct nodeSelector or affinity to the labels that the GPU nodes have.",
    ),
    (
        r"",
        "every node turns it away",
        "Resolve the reasons that the scheduler lists, such as a taint with no toleration.",
    ),
)
_PENDING = "Warning  FailedScheduling  default-scheduler  0/3 nodes are available: 3 Insufficient nvidia.com/gpu.\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[_PENDING, pod(gpus=8) + "---\n" + _PENDING, _PENDING.replace("nvidia.com/gpu", "memory")],
    silent=[_PENDING + "Normal  Scheduled  default-scheduler  Successfully assigned default/llm to node-1"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen, container = subject.symptoms(ContainerNotice.UNSCHEDULABLE), container_of(subject)
    has_run = subject.deployment.outcome is not Outcome.UNKNOWN or (container and container.exit)
    if not seen or has_run or subject.symptoms(ContainerNotice.SCHEDULED):
        return
    reasons, gpus = seen[-1].details["reasons"], container.gpus if container else None
    asks = f" It asks for {plural(gpus.value, 'GPU')}, all on one node." if gpus and gpus.value else ""
    for pattern, cause, fix in _CAUSES:
        if found := re.search(pattern, reasons):
            title = f"The pod stays Pending: {cause.format(*found.groups())}"
            why = f"The scheduler turned down every node: {reasons}.{asks}"
            yield Alarm(ERROR, CERTAIN, title, why, fix, [seen[-1], gpus and gpus.evidence])
            return
