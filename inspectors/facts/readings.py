"""What GPUs and servers say of themselves at one moment. A field that could not be read is None."""

from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class GpuProcess:
    pid: int
    name: str | None
    used_bytes: int | None


@dataclass(frozen=True)
class Gpu:
    index: int
    status: str
    """`ok`, `partial` (no memory figures), `lost` or `failed`."""
    uuid: str | None = None
    name: str | None = None
    total_bytes: int | None = None
    used_bytes: int | None = None
    free_bytes: int | None = None
    reserved_bytes: int | None = None
    """The driver's own share. Old drivers count it in `used_bytes` and give None here."""
    utilization: float | None = None
    temperature_c: int | None = None
    processes: tuple[GpuProcess, ...] = ()
    message: str | None = None

    @property
    def unattributed_bytes(self) -> int | None:
        """Used memory that no listed process accounts for."""
        held = sum(process.used_bytes or 0 for process in self.processes)
        return None if self.used_bytes is None else max(self.used_bytes - held, 0)


class DriverState(StrEnum):
    OK = "ok"
    ABSENT = "absent"
    MISMATCH = "mismatch"
    FAILED = "failed"


@dataclass(frozen=True)
class Machine:
    time: float
    state: DriverState
    message: str | None = None
    driver_version: str | None = None
    gpus: tuple[Gpu, ...] = ()


@dataclass
class LiveModel:
    name: str
    version: str | None = None
    state: str | None = None
    reason: str | None = None
    backend: str | None = None
    success_count: int | None = None
    failure_count: int | None = None
    queue_ns: int | None = None
    compute_ns: int | None = None
    request_ns: int | None = None
    pending_requests: int | None = None
    active_requests: int | None = None
    waiting_requests: int | None = None
    kv_usage: float | None = None
    kv_used_blocks: int | None = None
    kv_max_blocks: int | None = None
    kv_block_size: int | None = None
    config: str | None = None
    """The served configuration, as config.pbtxt text."""


@dataclass
class Server:
    address: str
    time: float
    status: str = "unreachable"
    """`ready`, `not ready` or `unreachable`."""
    runtime: str | None = None
    version: str | None = None
    metrics_address: str | None = None
    models: list[LiveModel] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """What could not be read, and why."""
