"""A watchdog ended the server because a step or a collective operation never finished.

The ranks that report the timeout are the ones that waited. The cause is on the rank that did not arrive.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.interconnect import WATCHDOG_TIMEOUT
from inspectors.facts.topics.interconnect import LinkKey

_TIMEOUT = "[Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=5, OpType=ALLREDUCE)\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_TIMEOUT, expect="An NCCL collective timed out: one rank hung or died"),
        Example(
            "[2025-01-01 10:00:00 TP0] Watchdog timeout (self.watchdog_timeout=300)",
            expect="One step ran longer than the watchdog's timeout",
        ),
        Example("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB\n" + _TIMEOUT, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = last_resort(subject, WATCHDOG_TIMEOUT)
    if not seen or subject.facts.flag(LinkKey.CONNECTED) is False:
        return
    search = (
        "for an earlier error on each rank and for Xid lines in dmesg. If there is none, turn custom all-reduce off "
        "and set NCCL_P2P_DISABLE=1; across nodes, check NCCL_SOCKET_IFNAME and NCCL_IB_HCA."
    )
    if "watchdog_timeout" in seen[0].evidence.text:
        title = "One step ran longer than the watchdog's timeout"
        why = (
            "The first requests can take minutes while kernels are compiled. Later, it means that a GPU kernel "
            "or the communication between ranks has hung."
        )
        fix = f"If it happens during warm-up, raise --watchdog-timeout. Otherwise look {search}"
    else:
        title = "An NCCL collective timed out: one rank hung or died"
        why = (
            "The other ranks waited for it until the watchdog stopped them. Broken peer-to-peer transfers do the same."
        )
        fix = f"Look {search}"
    yield error(certainty=POSSIBLE, title=title, explanation=why, fix=fix, evidence=seen)
