"""The log ends while the ranks are connecting, with no error.

On one machine the usual cause is peer-to-peer traffic that the driver advertises and the PCIe path drops, because of
ACS or the IOMMU; the GPUs then sit at 100% with almost no memory used. Across machines, a node has not joined or NCCL
has chosen the wrong network. A log that was merely cut off at that line looks the same.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.cluster import several_nodes, variable
from inspectors.diagnosis.context.failures import failures, marked, other_cause
from inspectors.diagnosis.context.machine import fact, gpus, number
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import GpuLinks
from inspectors.facts.topics.interconnect import LinkKey, LinkNotice

_STUCK = "INFO 03-06 08:00:18 pynccl.py:69] vLLM is using nccl==2.21.5\n"
_JOINING = "[2025-01-01 10:00:00 TP0] Init torch distributed begin.\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_STUCK, expect="NCCL initialisation, most likely because peer-to-peer between the"),
        Example(
            "NCCL_P2P_DISABLE=1 vllm serve a/b -tp 2\n" + _STUCK,
            expect="NCCL initialisation, although peer-to-peer is turned off",
        ),
        Example(
            "python -m sglang.launch_server --model-path a/b --tp 16 --nnodes 2 --node-rank 0\n" + _JOINING,
            expect="Start-up hangs while the nodes connect: one has not joined",
        ),
        Example(_STUCK + "INFO 03-06 08:00:19 model_runner.py:1110] Starting to load model a/b...\n", expect=None),
        Example(_STUCK + "ValueError: no such model\n", expect=None),
        Example("python -m sglang.launch_server --model-path a/b\n" + _JOINING, expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/9920", "https://github.com/vllm-project/vllm/issues/5484"],
)
def check(subject: Subject) -> Iterator[Problem]:
    last, nodes = subject.facts.get(LinkKey.CONNECTED), several_nodes(subject)
    if not last or last.value or subject.started or fact(subject, Key.POOL_TOKENS) or fact(subject, Key.POOL_BLOCKS):
        return
    waits = marked(subject, "stuck")
    if (any(each.logged and each not in waits for each in failures(subject)) and not waits) or other_cause(subject):
        return
    if not (nodes or LinkKey.NCCL_VERSION in subject.facts or (number(subject, Key.TP) or 1) > 1):
        return
    if subject.symptoms(*LinkNotice):
        return
    spinning = [gpu for gpu in gpus(subject) if (gpu.utilisation or 0) > 90]
    links = subject.records(GpuLinks)
    nvlink = any(kind.startswith("NV") for row in links for kind in row.kinds)
    off = variable(subject, "NCCL_P2P_DISABLE")
    if nodes:
        title = "Start-up hangs while the nodes connect: one has not joined, or NCCL uses the wrong network interface"
        why = "Every rank waits until all the others have reached it."
        fix = (
            "Start every node with the same head address and its own node rank. Set NCCL_SOCKET_IFNAME and "
            "GLOO_SOCKET_IFNAME to the interface that joins them, use host networking, and open the firewall between "
            "them. NCCL_IB_DISABLE=1 rules out InfiniBand."
        )
    elif off and off.flag:
        title = "Start-up hangs in NCCL initialisation, although peer-to-peer is turned off"
        why = "That leaves shared memory and the sockets that the ranks meet over."
        fix = (
            "Set NCCL_SOCKET_IFNAME=lo and NCCL_IB_DISABLE=1, give a container --ipc=host, and turn custom all-reduce "
            "off. NCCL_DEBUG=INFO shows where it waits."
        )
    else:
        title = "Start-up hangs in NCCL initialisation, most likely because peer-to-peer between the GPUs does not work"
        why = "PCIe ACS or the IOMMU can drop P2P transfers that the driver advertises, and NCCL then waits for ever."
        fix = (
            "Set NCCL_P2P_DISABLE=1, which costs some speed. For a lasting fix, disable ACS and the IOMMU in the "
            "BIOS, or "
            "boot with iommu=pt." + (" With NVLink, also try NCCL_NVLS_ENABLE=0 and check Fabric Manager." * nvlink)
        )
    yield error(
        certainty=LIKELY if spinning or waits else POSSIBLE,
        title=title,
        explanation=f"The log ends before any weights load{', and the GPUs spin at full use' if spinning else ''}. "
        f"{why}",
        fix=fix,
        evidence=[
            last,
            *waits,
            nodes,
            off,
            *(gpu.evidence for gpu in spinning[:1]),
            *(row.evidence for row in links[:1]),
        ],
    )
