"""NCCL or Gloo uses a network interface that does not exist, or that the other ranks cannot reach.

Each picks an interface by itself, and may take a Docker bridge, a VPN or the loopback address that the host name
resolves to.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.cluster import variable
from inspectors.diagnosis.context.failures import marked, stopped_by
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.symptom import detail
from inspectors.facts.topics.interconnect import LinkNotice

CANNOT_CONNECT = Message(
    Wording(
        "NCCL WARN socket",
        pattern=r"WARN socket\w+: (?:[Cc]onnect to (?P<address>[\w.:%]+)<\d+> (?:failed|returned)|connect returned|"
        r"exceeded)",
    ),
    sign=LinkNotice.CANNOT_CONNECT,
)
WRONG_INTERFACE = Message(
    "Bootstrap : no socket interface found",
    "NET/Socket : no interface found",
    "Gloo connectFullMesh failed",
    Wording("Unable to find address for: ", then=r"(?P<interface>[\w.-]+)"),
    Wording("gloo/transport/tcp/", pattern=r"remote=\[(?P<address>127\.[\d.]+)\]"),
)
ADDRESSES_CLASH = Message("Every node should have a unique IP address", runtime="vllm")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no "
            "error",
            expect="The ranks cannot reach each other: the wrong network interface is used",
        ),
        Example(
            "RuntimeError: [enforce fail at device.cc:83] ifa != nullptr. Unable to find address for: eth0",
            expect="The network interface eth0 does not exist here",
        ),
        Example(
            "NCCL WARN socketStartConnect: Connect to 172.17.0.1<43211> failed : Software caused connection abort\n"
            "RuntimeError: NCCL error: unhandled system error\n",
            expect="The ranks cannot reach each other at 172.17.0.1",
        ),
        Example(
            "RuntimeError: Every node should have a unique IP address. Got 2 nodes with node ids",
            expect="The workers' IP addresses do not match the cluster's nodes one to one",
        ),
        Example("NCCL INFO NET/IB : No device found.\nNCCL INFO NET/Socket : Using [0]eth0:10.0.0.2<0>\n", expect=None),
    ],
    sources=["https://github.com/sgl-project/sglang/issues/3226"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, ADDRESSES_CLASH):
        yield error(
            title="The workers' IP addresses do not match the cluster's nodes one to one",
            explanation="A node has several network interfaces, or two nodes were given one address.",
            fix="Set VLLM_HOST_IP on each node to that node's own address before ray start, and pass the same address "
            "as --node-ip-address.",
            evidence=[*seen, variable(subject, "VLLM_HOST_IP")],
        )
    seen = stopped_by(subject, WRONG_INTERFACE, LinkNotice.CANNOT_CONNECT)
    if not seen:
        return
    written = [variable(subject, name) for name in ("NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME")]
    missing, address = detail(seen, "interface"), detail(seen, "address")
    if missing or any("interface found" in each.evidence.text for each in seen):
        name = missing or (written[0].text if written[0] else "that was asked for")
        title, why = (
            f"The network interface {name} does not exist here",
            "Its name differs between hosts and containers.",
        )
    else:
        title = (
            f"The ranks cannot reach each other{f' at {address}' if address else ''}: the wrong network interface is "
            "used"
        )
        why = "NCCL and Gloo pick one themselves, and may take loopback, a Docker bridge or a firewalled network."
    yield error(
        certainty=CERTAIN if missing else LIKELY,
        title=title,
        explanation=why,
        fix="On every node, set GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME to the interface that joins the nodes (see "
        "ip addr; lo on a single machine). Run containers with --network host, and open the firewall between the "
        "nodes.",
        evidence=[*seen, *written],
        folds=marked(subject, "nccl_error", "unmet"),
    )
