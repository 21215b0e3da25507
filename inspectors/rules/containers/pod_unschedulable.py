"""No node can take the pod, so it stays Pending.

All of a pod's GPUs must be free on one node, and the node has to advertise them through NVIDIA's device plugin. In a
rolling update, the old pod keeps its GPUs until the new one is ready.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
from inspectors.diagnosis.examples.containers import pod
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.deployment import Outcome
from inspectors.facts.units import plural

SCHEDULED = Message("Successfully assigned ", fails=False)
UNSCHEDULABLE = Message(
    Wording(
        " nodes are available: ",
        pattern=r"""0/(?P<nodes>\d+) nodes are available: (?P<reasons>[^\n]{1,300}?)(?:\. preemption|\.?\s*$|\.?[\"'])""",
    ),
    fails=False,
)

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
    examples=[
        Example(_PENDING, expect="The pod stays Pending: no node has enough free nvidia.com/gpu"),
        Example(
            pod(gpus=8) + "---\n" + _PENDING, expect="The pod stays Pending: no node has enough free nvidia.com/gpu"
        ),
        Example(
            _PENDING.replace("nvidia.com/gpu", "memory"), expect="The pod stays Pending: no node has enough free memory"
        ),
        Example(
            _PENDING + "Normal  Scheduled  default-scheduler  Successfully assigned default/llm to node-1", expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, container = subject.symptoms(UNSCHEDULABLE), container_of(subject)
    has_run = subject.deployment.outcome is not Outcome.UNKNOWN or (container and container.exit)
    if not seen or has_run or subject.symptoms(SCHEDULED):
        return
    reasons, gpus = seen[-1].details["reasons"], container.gpus if container else None
    asks = f" It asks for {plural(gpus.value, 'GPU')}, all on one node." if gpus and gpus.value else ""
    for pattern, cause, fix in _CAUSES:
        if found := re.search(pattern, reasons):
            title = f"The pod stays Pending: {cause.format(*found.groups())}"
            why = f"The scheduler turned down every node: {reasons}.{asks}"
            yield error(title=title, explanation=why, fix=fix, evidence=[seen[-1], gpus and gpus.evidence])
            return
