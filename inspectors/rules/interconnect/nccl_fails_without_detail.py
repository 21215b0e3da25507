"""NCCL reports an unhandled system or CUDA error, and the log lacks the line that says why.

NCCL prints the reason only under `NCCL_DEBUG=WARN` or `INFO`. The rule names the most usual one, and reports it only
when no other line names a cause.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort
from inspectors.diagnosis.context.parallel_sizes import multi_node_setting
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.interconnect import NCCL_ERROR
from inspectors.facts.topics.containers import Container

_SYSTEM = "RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("vllm serve org/model -tp 16 --nnodes 2\n" + _SYSTEM, expect="the wrong network between the nodes"),
        Example(_SYSTEM, expect="shared memory (/dev/shm) is too small"),
        Example(
            "RuntimeError: NCCL error: invalid usage (run with NCCL_DEBUG=WARN for details)",
            expect="NCCL refused a call, and the log does not show why",
        ),
        Example(
            "RuntimeError: NCCL error: unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
            expect="A CUDA call failed inside NCCL",
        ),
        Example("NCCL WARN Bootstrap : no socket interface found\n" + _SYSTEM, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := last_resort(subject, NCCL_ERROR)):
        return
    nodes, line = multi_node_setting(subject), seen[0].evidence.text
    in_cuda = "unhandled cuda error" in line or "ncclUnhandledCudaError" in line
    in_system = "unhandled system error" in line or "ncclSystemError" in line
    if not in_cuda and not in_system:
        title = "NCCL refused a call, and the log does not show why"
        fix = "Check that each rank has a GPU of its own, and that all use one NCCL build that suits the driver."
    elif not in_system:
        title = "A CUDA call failed inside NCCL, most often over peer-to-peer access between the GPUs"
        fix = (
            "Set NCCL_P2P_DISABLE=1, or on NVSwitch hosts NCCL_NVLS_ENABLE=0. Check too that every GPU has free "
            "memory, and that the NCCL package is not built for a newer CUDA than the driver."
        )
    elif nodes:
        title = "A system call failed inside NCCL, most often because it chose the wrong network between the nodes"
        fix = (
            "Set NCCL_SOCKET_IFNAME to the interface that joins the nodes, and try NCCL_IB_DISABLE=1. Run containers "
            "with --network host, --ipc=host and --ulimit memlock=-1."
        )
    elif any(container.shm for container in subject.records(Container)):
        return  # The usual cause, too little shared memory, is ruled out.
    else:
        title = "A system call failed inside NCCL, most often because shared memory (/dev/shm) is too small"
        fix = (
            "Start the container with --ipc=host or --shm-size=16g; on Kubernetes, mount an emptyDir with medium: "
            "Memory at /dev/shm. If it has that already, set NCCL_SOCKET_IFNAME or NCCL_P2P_DISABLE=1."
        )
    why = "NCCL prints the real reason only when NCCL_DEBUG=INFO is set: run once with it, and check that log."
    yield error(certainty=POSSIBLE, title=title, explanation=why, fix=fix, evidence=[*seen, nodes])
