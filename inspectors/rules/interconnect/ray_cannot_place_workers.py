"""The Ray cluster does not offer the GPUs that the server asks for.

Workers have not joined, another job holds their GPUs, or the first worker is pinned to an address that Ray does not
know this node by.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.cluster import variable
from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import number
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.containers import ContainerNotice, ContainerSign
from inspectors.facts.topics.interconnect import LinkKey, LinkNotice, LinkSign

_WAITING = "INFO Waiting for creating a placement group of specs for 70 seconds. specs=[{'GPU': 1.0}]\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _WAITING,
        "Error: No available node types can fulfill resource request {'node:10.0.0.5': 0.001, 'GPU': 1.0}.",
        "ValueError: Current node has no GPU available. current_node_resource={'CPU': 8.0}",
    ],
    silent=[_WAITING + "INFO Starting to load model a/b...\n"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = stopped_by(subject, LinkSign.RAY_LACKS_GPUS, LinkNotice.RAY_WAITING)
    if not seen or (LinkKey.CONNECTED in subject.facts and not any(each.sign.fails for each in seen)):
        return
    ranks = int((number(subject, Key.TP) or 1) * (number(subject, Key.PP) or 1))
    pinned = re.search(r"fulfill.*'node:([\d.]+)'", " ".join(each.evidence.text for each in seen))
    if not pinned and subject.symptoms(ContainerSign.TOO_FEW_GPUS, ContainerNotice.TOO_FEW_GPUS):
        return
    yield Alarm(
        ERROR,
        LIKELY,
        f"Ray has no node with a free GPU at {pinned[1]}, the address that the server takes for its own"
        if pinned
        else f"Ray cannot place the {f'{ranks} ' * (ranks > 1)}GPU workers: its cluster has too few free GPUs",
        "The placement group needs tensor times pipeline parallel size GPUs, one of them on this node under the IP "
        "address that Ray knows it by.",
        "Check in ray status that every node has joined and its GPUs are free, and stop old jobs, or lower the "
        "parallel "
        "sizes. Launch on a node with a GPU, and set VLLM_HOST_IP on each node to the address in ray list nodes.",
        [*seen, variable(subject, "VLLM_HOST_IP")],
    )
