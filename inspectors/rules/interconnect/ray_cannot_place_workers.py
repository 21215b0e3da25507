"""The Ray cluster does not offer the GPUs that the server asks for.

Workers have not joined, another job holds their GPUs, or the first worker is pinned to an address that Ray does not
know this node by.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import environment_variable
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.containers import TOO_FEW_GPUS, TOO_FEW_GPUS_WARNING
from inspectors.facts.keys import Key
from inspectors.facts.topics.interconnect import LinkKey

RAY_WAITING = Message("Waiting for creating a placement group", "No available node types can fulfill", fails=False)
RAY_LACKS_GPUS = Message(
    "Cannot provide a placement group",
    "Current node has no GPU available",
    "Ray does not allocate any GPUs on the driver node",
)

_WAITING = "INFO Waiting for creating a placement group of specs for 70 seconds. specs=[{'GPU': 1.0}]\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_WAITING, expect="Ray cannot place the GPU workers: its cluster has too few free GPUs"),
        Example(
            "Error: No available node types can fulfill resource request {'node:10.0.0.5': 0.001, 'GPU': 1.0}.",
            expect="Ray has no node with a free GPU at 10.0.0.5",
        ),
        Example(
            "ValueError: Current node has no GPU available. current_node_resource={'CPU': 8.0}",
            expect="Ray cannot place the GPU workers: its cluster has too few free GPUs",
        ),
        Example(_WAITING + "INFO Starting to load model a/b...\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, RAY_LACKS_GPUS, RAY_WAITING)
    if not seen or (LinkKey.CONNECTED in subject.facts and not any(each.sign.fails for each in seen)):
        return
    pinned = re.search(r"fulfill.*'node:([\d.]+)'", " ".join(each.evidence.text for each in seen))
    if not pinned and subject.symptoms(TOO_FEW_GPUS, TOO_FEW_GPUS_WARNING):
        return
    if pinned:
        title = f"Ray has no node with a free GPU at {pinned[1]}, the address that the server takes for its own"
    else:
        facts = subject.with_only_engine().facts
        ranks = (facts.count(Key.TP) or 1) * (facts.count(Key.PP) or 1)
        workers = f"{ranks} GPU workers" if ranks > 1 else "GPU workers"
        title = f"Ray cannot place the {workers}: its cluster has too few free GPUs"
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="The placement group needs TP × PP GPUs, one of them on this node "
        "under the IP address that Ray knows it by.",
        fix="Check in ray status that every node has joined and its GPUs are free, and stop old jobs, or lower the "
        "parallel sizes. Launch on a node with a GPU, and set VLLM_HOST_IP on each node to the address in ray list "
        "nodes.",
        evidence=[*seen, environment_variable(subject, "VLLM_HOST_IP")],
    )
