"""A process tries to listen on an address that its machine or container does not have.

It is another node's address, a cloud's public address, or the host's address seen from a container's own network.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.symptom import detail

ADDRESS_NOT_LOCAL = Message(
    Wording("ZMQError: Cannot assign requested address", then=r"(?: \(addr='tcp://(?P<address>[\w.-]{1,80}):)?"),
    Wording("while attempting to bind on address", pattern=r"Errno 99\].*address \('(?P<address>[\w.-]{1,80})'"),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "zmq.error.ZMQError: Cannot assign requested address (addr='tcp://10.0.0.4:13345')",
            expect="The server cannot listen on 10.0.0.4: no interface here has it",
        ),
        Example(
            "ERROR: [Errno 99] error while attempting to bind on address ('10.0.0.4', 8000): cannot assign requested",
            expect="The server cannot listen on 10.0.0.4: no interface here has it",
        ),
        Example(
            "vllm serve org/model\n[W socket.cpp:697] Cannot connect (errno: 99 - Cannot assign requested address).",
            expect=None,
        ),
    ],
    sources=["https://github.com/vllm-project/vllm/pull/35429", "https://github.com/ai-dynamo/dynamo/issues/2706"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, ADDRESS_NOT_LOCAL):
        yield error(
            title=f"The server cannot listen on {detail(seen, 'address') or 'its address'}: no interface here has it",
            explanation="A process can bind only to its own machine's addresses, and in a container only to the "
            "container's.",
            fix="Give each node an address that ip addr shows on it, or 0.0.0.0 for --host. Run containers that span "
            "nodes with --network host, and start the head's command only on the node that has the head's address.",
            evidence=seen,
        )
