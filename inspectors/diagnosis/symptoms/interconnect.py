"""Messages of NCCL and torch.distributed that several rules read. Each says that ranks failed, but not why."""

from inspectors.diagnosis.messages import Message, Wording

NCCL_ERROR = Message(
    "unhandled system error",
    "ncclSystemError",
    "unhandled cuda error",
    "ncclUnhandledCudaError",
    "NCCL error: invalid usage",
    "NCCL error: internal error",
    "ncclInternalError",
    last_resort=True,
)
WATCHDOG_TIMEOUT = Message(
    "Watchdog caught collective operation timeout", "atchdog timeout (self.watchdog_timeout=", last_resort=True
)
JOIN_TIMEOUT = Message(
    "{joined}/{expected} clients joined",
    Wording(
        "client socket has timed out after",
        then=r" \w+ while trying to connect to \((?P<address>[^,]{1,80}), (?P<tcp_port>\d+)",
    ),
    "Timed out initializing process group",
    "RendezvousTimeoutError",
    last_resort=True,
)
