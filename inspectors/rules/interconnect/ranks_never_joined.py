"""Start-up timed out while waiting for all ranks to meet.

Every rank connects to one address. A node was not started, was given another address or size, or cannot reach it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort
from inspectors.diagnosis.context.parallel_sizes import multi_node_setting
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.interconnect import JOIN_TIMEOUT
from inspectors.facts.symptom import detail


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: Timed out initializing process group in store based barrier on rank: 0",
            expect="A rank timed out connecting to the head node",
        ),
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
    if not (seen := last_resort(subject, JOIN_TIMEOUT)):
        return
    if joined := detail(seen, "joined"):
        title = f"Only {joined} of {detail(seen, 'expected')} ranks joined before the timeout"
    elif address := detail(seen, "address"):
        title = f"A rank timed out connecting to the head node at {address}:{detail(seen, 'tcp_port')}"
    else:
        title = "A rank timed out connecting to the head node"
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="The missing ranks were not started, failed earlier, or cannot reach that address. On one machine, "
        "the address that was detected may belong to a VPN or a firewalled network.",
        fix="Start every node with the same head address, port and node count, and its own node rank. Use host "
        "networking and open the port. Name the right network with GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME, and for "
        "vLLM with VLLM_HOST_IP (127.0.0.1 on one machine).",
        evidence=[*seen, multi_node_setting(subject)],
    )
