"""Any runtime: NCCL, Gloo, torch.distributed, Ray and Open MPI."""

from inspectors.facts.symptom import Sign
from inspectors.facts.topics.interconnect import LinkKey
from inspectors.runtimes.common.signatures import each, vague
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

_NCCL = (
    Signature(" is using nccl==", r"nccl==(?P<nccl_release>[\d.]+)", sets={LinkKey.CONNECTED: False}),
    Signature("Loading safetensors checkpoint shards:   0%", sets={LinkKey.CONNECTED: True}),
    Signature("Custom allreduce is disabled", sets={LinkKey.CONNECTED: True}),
    *vague("nccl_error", "unhandled system error", "unhandled cuda error", "ncclSystemError", "ncclUnhandledCudaError"),
    *vague("nccl_error", "NCCL error: invalid usage", "NCCL error: internal error", "ncclInternalError"),
    *vague("stuck", "Watchdog caught collective operation timeout", "atchdog timeout (self.watchdog_timeout="),
)
_TORCH = (
    Signature(" clients joined", r"(?P<unmet>(?P<joined>\d+)/(?P<expected>\d+)) clients joined", Sign.ERROR),
    Signature(
        "client socket has timed out after",
        r"(?P<unmet>timed out) after \w+ while trying to connect to \((?P<address>[^,]{1,80}), (?P<tcp_port>\d+)",
        Sign.ERROR,
    ),
    *vague("unmet", "Timed out initializing process group", "RendezvousTimeoutError"),
    Signature("Connection closed by peer", r"gloo", Sign.FOLLOW_ON),
    *each(Sign.FOLLOW_ON, "NCCL communicator was aborted", "remote process exited or there was a network error"),
    *each(Sign.FOLLOW_ON, "multiprocessing.errors.ChildFailedError"),
)
_MPI = (*each(Sign.FOLLOW_ON, "An error occurred in MPI_Init", "It looks like orte_init failed"),)

TOPIC = Topic(
    (
        *_NCCL,
        *_TORCH,
        *_MPI,
    )
)
