"""A process tries to listen on an address that its machine or container does not have.

It is another node's address, a cloud's public address, or the host's address seen from a container's own network.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.interconnect import LinkSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "zmq.error.ZMQError: Cannot assign requested address (addr='tcp://10.0.0.4:13345')",
        "ERROR: [Errno 99] error while attempting to bind on address ('10.0.0.4', 8000): cannot assign requested",
    ],
    silent=["vllm serve org/model\n[W socket.cpp:697] Cannot connect (errno: 99 - Cannot assign requested address)."],
    sources=["https://github.com/vllm-project/vllm/pull/35429", "https://github.com/ai-dynamo/dynamo/issues/2706"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, LinkSign.ADDRESS_NOT_LOCAL):
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The server cannot listen on {detail(seen, 'address') or 'its address'}: no interface here has it",
            "A process can bind only to its own machine's addresses, and in a container only to the container's.",
            "Give each node an address that ip addr shows on it, or 0.0.0.0 for --host. Run containers that span "
            "nodes with --network host, and start the head's command only on the node that has the head's address.",
            seen,
        )
