"""NCCL or Gloo uses a network interface that does not exist, or that the other ranks cannot reach.

Each picks an interface by itself, and may take a Docker bridge, a VPN or the loopback address that the host name
resolves to.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import environment_variable
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.interconnect import JOIN_TIMEOUT, NCCL_ERROR
from inspectors.facts.symptom import detail

CANNOT_CONNECT = Message(
    Wording(
        "NCCL WARN socket",
        pattern=r"WARN socket\w+: (?:[Cc]onnect to (?P<address>[\w.:%]+)<\d+> (?:failed|returned)|connect returned|"
        r"exceeded)",
    ),
    fails=False,
)
WRONG_INTERFACE = Message(
    "Bootstrap : no socket interface found",
    "NET/Socket : no interface found",
    "Gloo connectFullMesh failed",
    Wording("Unable to find address for: ", then=r"(?P<interface>[\w.-]+)"),
    Wording("gloo/transport/tcp/", pattern=r"remote=\[(?P<address>127\.[\d.]+)\]"),
)


@rule(
    Scope.DEPLOYMENT,
    supersedes=["nccl-start-hangs"],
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
        Example("NCCL INFO NET/IB : No device found.\nNCCL INFO NET/Socket : Using [0]eth0:10.0.0.2<0>\n", expect=None),
    ],
    sources=["https://github.com/sgl-project/sglang/issues/3226"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, WRONG_INTERFACE, CANNOT_CONNECT)
    if not seen:
        return
    written = [environment_variable(subject, name) for name in ("NCCL_SOCKET_IFNAME", "GLOO_SOCKET_IFNAME")]
    missing, address = detail(seen, "interface"), detail(seen, "address")
    if missing or any("interface found" in each.evidence.text for each in seen):
        name = missing or (written[0].text if written[0] else "that was asked for")
        title = f"The network interface {name} does not exist here"
        why = "An interface's name differs between hosts and containers."
    else:
        where = f" at {address}" if address else ""
        title = f"The ranks cannot reach each other{where}: the wrong network interface is used"
        why = "NCCL and Gloo pick one themselves, and may take loopback, a Docker bridge or a firewalled network."
    yield error(
        certainty=CERTAIN if missing else LIKELY,
        title=title,
        explanation=why,
        fix="On every node, set GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME to the interface that joins the nodes (see "
        "ip addr; lo on a single machine). Run containers with --network host, and open the firewall between the "
        "nodes.",
        evidence=[*seen, *written],
        folds=subject.symptoms(NCCL_ERROR, JOIN_TIMEOUT),
    )
