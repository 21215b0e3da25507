"""NCCL cannot use the InfiniBand or RoCE adapters.

Connections that cannot be made, and transfers that time out, mean that the chosen adapter or GID does not reach the
other node.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import failures, logs_other_cause, not_survived
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.interconnect import NCCL_ERROR, WATCHDOG_TIMEOUT

# NCCL warns of what it may recover from, and fails later in vaguer words.
RDMA_FAILED = Message(
    Wording("NCCL WARN Call to ibv_", then=r"\w+ failed(?!.*Cannot allocate)"),
    Wording("NET/IB", pattern="NCCL WARN NET/IB ?: Got (?:CQE|completion)"),
    fails=False,
)

_FAILED = "RuntimeError: NCCL error: unhandled system error\n"


@rule(
    Scope.DEPLOYMENT,
    supersedes=["nccl-start-hangs"],
    examples=[
        Example(
            "NCCL WARN Call to ibv_modify_qp failed with error Invalid argument\n" + _FAILED,
            expect="NCCL's InfiniBand or RoCE connections between the nodes fail",
        ),
        Example(
            "NCCL WARN NET/IB : Got completion from peer 10.0.0.2<4> with error 12, opcode 0, len 0, vendor err 129\n",
            expect="NCCL's InfiniBand or RoCE connections between the nodes fail",
        ),
        Example("NCCL WARN Failed to open libibverbs.so[.1]\n" + _FAILED, expect=None),
    ],
    sources=["https://github.com/NVIDIA/nccl/issues/834"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = not_survived(subject, RDMA_FAILED)
    if not seen or logs_other_cause(subject) or (subject.started and not failures(subject)):
        return
    yield error(
        certainty=LIKELY,
        title="NCCL's InfiniBand or RoCE connections between the nodes fail",
        explanation="The adapter or the GID that it chose does not reach the other node.",
        fix="Set NCCL_IB_HCA to the adapters that are cabled (see ibstat), and for RoCE set NCCL_IB_GID_INDEX, often "
        "to 3. NCCL_IB_DISABLE=1 uses TCP instead, which is much slower across nodes.",
        evidence=seen,
        folds=subject.symptoms(NCCL_ERROR, WATCHDOG_TIMEOUT),
    )
