"""Start-up timed out while waiting for all ranks to meet.

Every rank connects to one address. A node was not started, was given another address or size, or cannot reach it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.cluster import several_nodes
from inspectors.diagnosis.context.failures import last_resort
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.symptom import detail


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "torch.distributed.DistStoreError: Timed out after 601 seconds waiting for clients. 8/16 clients joined.",
            expect="Only 8 of 16 ranks joined before the timeout",
        ),
        Example(
            "DistNetworkError: The client socket has timed out after 600s while trying to connect to (10.0.0.1, 5000).",
            expect="A rank timed out connecting to the head node at 10.0.0.1:5000",
        ),
        Example(
            "[W socket.cpp:697] [c10d] The client socket cannot be initialized (Address family not supported by "
            "protocol)",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := last_resort(subject, "unmet")):
        return
    joined, address = detail(seen, "joined"), detail(seen, "address")
    yield error(
        certainty=LIKELY,
        title=f"Only {joined} of {detail(seen, 'expected')} ranks joined before the timeout"
        if joined
        else "A rank timed out connecting to the head node"
        + (f" at {address}:{detail(seen, 'tcp_port')}" * bool(address)),
        explanation="The missing ranks were not started, failed earlier, or cannot reach that address. On one machine, "
        "the address that was detected may belong to a VPN or a firewalled network.",
        fix="Start every node with the same head address, port and node count, and its own node rank. Use host "
        "networking and open the port. Name the right network with GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME, and for "
        "vLLM with VLLM_HOST_IP (127.0.0.1 on one machine).",
        evidence=[*seen, several_nodes(subject)],
    )
