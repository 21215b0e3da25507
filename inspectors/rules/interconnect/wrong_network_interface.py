"""NCCL or Gloo uses a network interface that does not exist, or that the other ranks cannot reach.

Each picks an interface by itself, and may take a Docker bridge, a VPN or the loopback address that the host name
resolves to.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.cluster import variable
from inspectors.diagnosis.context.failures import marked, stopped_by
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.interconnect import LinkNotice, LinkSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "RuntimeError: Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no error",
        "RuntimeError: [enforce fail at device.cc:83] ifa != nullptr. Unable to find address for: eth0",
        "NCCL WARN socketStartConnect: Connect to 172.17.0.1<43211> failed : Software caused connection abort\n"
        "RuntimeError: NCCL error: unhandled system error\n",
        "RuntimeError: Every node should have a unique IP address. Got 2 nodes with node ids",
    ],
    silent=["NCCL INFO NET/IB : No device found.\nNCCL INFO NET/Socket : Using [0]eth0:10.0.0.2<0>\n"],
    sources=["https://github.com/sgl-project/sglang/issues/3226"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, LinkSign.ADDRESSES_CLASH):
        yield Alarm(
            ERROR,
            CERTAIN,
            "The workers' IP addresses do not match the cluster's nodes one to one",
            "A node has several network interfaces, or two nodes were given one address.",
            "Set VLLM_HOST_IP on each node to that node's own address before ray start, and pass the same address as "
            "--node-ip-address.",
            [*seen, variable(subject, "VLLM_HOST_IP")],
        )
    seen = stopped_by(subject, LinkSign.WRONG_INTERFACE, LinkNotice.CANNOT_CONNECT)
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
    yield Alarm(
        ERROR,
        CERTAIN if missing else LIKELY,
        title,
        why,
        "On every node, set GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME to the interface that joins the nodes (see ip "
        "addr; lo on a single machine). Run containers with --network host, and open the firewall between the nodes.",
        [*seen, *written],
        folds=marked(subject, "nccl_error", "unmet"),
    )
