"""NCCL cannot use the InfiniBand or RoCE adapters.

Connections that cannot be made, and transfers that time out, mean that the chosen adapter or GID does not reach the
other node.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import failures, marked, other_cause
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.interconnect import LinkNotice

_FAILED = "RuntimeError: NCCL error: unhandled system error\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "NCCL WARN Call to ibv_modify_qp failed with error Invalid argument\n" + _FAILED,
        "NCCL WARN NET/IB : Got completion from peer 10.0.0.2<4> with error 12, opcode 0, len 0, vendor err 129\n",
    ],
    silent=["NCCL WARN Failed to open libibverbs.so[.1]\n" + _FAILED],
    sources=["https://github.com/NVIDIA/nccl/issues/834"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = [each for each in subject.symptoms(LinkNotice.RDMA_FAILED) if not each.survived]
    if not seen or other_cause(subject) or (subject.started and not failures(subject)):
        return
    yield Alarm(
        ERROR,
        LIKELY,
        "NCCL's InfiniBand or RoCE connections between the nodes fail",
        "The adapter or the GID that it chose does not reach the other node.",
        "Set NCCL_IB_HCA to the adapters that are cabled (see ibstat), and for RoCE set NCCL_IB_GID_INDEX, often to 3. "
        "NCCL_IB_DISABLE=1 uses TCP instead, which is much slower across nodes.",
        seen,
        folds=marked(subject, "nccl_error", "stuck"),
    )
