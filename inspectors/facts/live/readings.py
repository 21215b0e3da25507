"""What GPUs and servers say of themselves at one moment. A field that could not be read is None."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


@dataclass(frozen=True)
class GpuProcess:
    """One that holds memory on a GPU."""

    pid: int
    name: str | None
    used_bytes: int | None
    server: int | None = None
    """The pid of the `FoundServer` that it works for."""
    container: str | None = None
    """The first 12 digits of its id."""
    orphan_of: str | None = None
    """For a worker whose server is gone: that server's runtime."""
    started: float | None = None


@dataclass(frozen=True)
class FoundServer:
    """A model server among this machine's processes."""

    pid: int
    runtime: str
    model: str | None = None
    container: str | None = None
    address: str | None = None
    """Where this machine reaches it. None while it does not listen, or if its container publishes no port."""
    metrics: str | None = None
    """Its metrics page, if that is on another port."""


@dataclass(frozen=True)
class Link:
    """How a GPU reaches another."""

    peer: int
    kind: str
    """As `nvidia-smi topo -m` names it: `NV4`, `PIX`, `PXB`, `PHB`, `NODE` or `SYS`."""


WITHHELD = "NVML refused this GPU: Insufficient Permissions"
"""The message of a GPU that belongs to another job. Its silence says nothing about this one's."""


class GpuFault(StrEnum):
    NO_HANDLE = "the driver cannot open it"
    NEEDS_RESET = "it requires a reset"
    REPAIR_PENDING = "a memory repair is pending"
    REMAP_FAILED = "row remapping has failed"


_SLOWDOWN, _HARDWARE_HEAT, _BRAKE = 0x08, 0x40, 0x80
_REASONS = {"power cap": 0x04, "heat": 0x20 | _HARDWARE_HEAT, "hardware slowdown": _SLOWDOWN, "power brake": _BRAKE}


def throttling(bits: int) -> tuple[str, ...]:
    """From NVML's clock event reasons, which DCGM passes on. A hardware slowdown goes by its cause, if it has one."""
    if bits & (_HARDWARE_HEAT | _BRAKE):
        bits &= ~_SLOWDOWN
    return tuple(reason for reason, mask in _REASONS.items() if bits & mask)


@dataclass(frozen=True)
class Gpu:
    """A whole GPU, or a MIG slice."""

    index: int
    status: str
    """`ok`, `partial` (no memory figures), `lost` or `failed`."""
    uuid: str | None = None
    name: str | None = None
    total_bytes: int | None = None
    used_bytes: int | None = None
    free_bytes: int | None = None
    reserved_bytes: int | None = None
    """The driver's own share. None where the driver counts it in `used_bytes`, as old ones do."""
    utilization: float | None = None
    temperature_c: int | None = None
    processes: tuple[GpuProcess, ...] = ()
    message: str | None = None
    power_w: float | None = None
    power_limit_w: float | None = None
    throttled: tuple[str, ...] | None = None
    """What holds its clocks down: `power cap`, `heat`, `hardware slowdown`, `power brake`. Being idle is no reason."""
    ecc_corrected: int | None = None
    ecc_uncorrected: int | None = None
    """Since the driver was loaded."""
    links: tuple[Link, ...] = ()
    unified: bool = False
    """It shares the system's memory, and the memory figures are the system's."""
    slice: str | None = None
    """For a MIG slice, its GPU instance and profile, such as `1: 3g.40gb`. `index` is then its parent's, as
    are the UUID, name, temperature, power, throttling, ECC errors, faults and links: all slices repeat those."""
    faults: tuple[str, ...] = ()
    """Those of `GpuFault` that the driver reports."""

    @property
    def label(self) -> str:
        return f"GPU {self.index}" + (f" slice {self.slice}" if self.slice else "")

    @property
    def identity(self) -> tuple[str | int, str | None]:
        """The same from one reading to the next."""
        return self.uuid or self.index, self.slice

    @property
    def used_share(self) -> float | None:
        return self.used_bytes / self.total_bytes if self.total_bytes and self.used_bytes is not None else None


class DriverState(StrEnum):
    OK = "ok"
    ABSENT = "absent"
    MISMATCH = "mismatch"
    FAILED = "failed"


@dataclass(frozen=True)
class Machine:
    """One reading of a machine's GPUs."""

    time: float
    state: DriverState
    message: str | None = None
    driver_version: str | None = None
    gpus: tuple[Gpu, ...] = ()
    """A GPU in MIG mode is listed as its slices, where they can be read."""
    servers: tuple[FoundServer, ...] = ()
    source: str | None = None
    """The address that its GPUs were read from. None is this machine, through NVML."""
    host: str | None = None
    """Its name, as an exporter gives it."""


@dataclass(slots=True)
class Histogram:
    """Seconds, since the server started. Each count includes those before it, and `count` those above every bound."""

    bounds: tuple[float, ...]
    counts: tuple[float, ...]
    count: float
    total: float | None = None


class Latency(StrEnum):
    FIRST_TOKEN = "first_token"
    PER_TOKEN = "per_token"
    QUEUE = "queue"
    REQUEST = "request"


@dataclass(slots=True)
class RankLoad:
    """One data-parallel rank, which has a cache and a queue of its own."""

    rank: str
    kv_usage: float | None = None
    active_requests: int | None = None
    waiting_requests: int | None = None


@dataclass(slots=True)
class LiveModel:
    """The one vocabulary of all runtimes. Counts of requests and tokens are summed over data-parallel ranks."""

    name: str
    version: str | None = None
    state: str | None = None
    """In Triton's words: `READY`, `LOADING`, `UNLOADING` or `UNAVAILABLE`; or `ASLEEP`."""
    reason: str | None = None
    backend: str | None = None
    serves_llm: bool = False
    """It has a KV cache, whether or not that can be seen."""
    steps: tuple[str, ...] = ()
    """The models of an ensemble, in order. Its figures include theirs."""

    # Counters, since the server started
    success_count: int | None = None
    failure_count: int | None = None
    cancelled_count: int | None = None
    """Those of the failures that the client gave up."""
    rejected_count: int | None = None
    """Answered with a 4xx status. They are not among the failures."""
    queue_ns: int | None = None
    compute_ns: int | None = None
    request_ns: int | None = None
    batches: dict[str, int] = field(default_factory=dict)
    """Executions by batch size. Empty where the backend batches by itself, and so always reports 1."""
    preemptions: int | None = None
    prompt_tokens: int | None = None
    generated_tokens: int | None = None
    reuse_hits: int | None = None
    """Prefix-cache hits. Stored snapshots and history have the field under this name."""
    reuse_queries: int | None = None
    """In the same unit as the hits: tokens or blocks."""
    iterations: int | None = None
    latencies: dict[str, Histogram] = field(default_factory=dict)
    """By `Latency`."""

    # Gauges
    pending_requests: int | None = None
    """In Triton's own queue."""
    active_requests: int | None = None
    """Running: those that wait are not among them."""
    waiting_requests: int | None = None
    paused_requests: int | None = None
    max_requests: int | None = None
    kv_usage: float | None = None
    """Held by requests, on the fullest rank. Cached blocks that could be evicted count as free."""
    kv_used_blocks: int | None = None
    kv_max_blocks: int | None = None
    kv_max_tokens: int | None = None
    """Of one rank, as are the blocks."""
    kv_block_size: int | None = None
    reuse_rate: float | None = None
    """From a runtime that has no counters for it."""
    percentiles: dict[str, dict[str, float]] = field(default_factory=dict)
    """Seconds by `Latency` and quantile, such as `0.95`, from a server that works them out itself."""
    ranks: tuple[RankLoad, ...] = ()
    """Only where there are several."""
    gauges_lag: float | None = 0.0
    """For how many seconds the gauges may still show work that has ended. None: until the next request."""
    unused: bool = False
    """Its gauges are unset because it has had no request yet."""

    config: str | None = None
    """The served configuration, as config.pbtxt text."""

    @property
    def in_service(self) -> bool:
        """Triton's metrics alone do not give a model's state, so one that they count requests for may be ready."""
        return self.state == "READY" or (self.state is None and self.success_count is not None)

    @property
    def figures(self) -> int:
        """How many of the main ones are known."""
        return sum(each is not None for each in (self.kv_usage, self.queued, self.success_count))

    @property
    def failed(self) -> bool:
        return self.state == "UNAVAILABLE" and self.reason not in (None, "unloaded")

    @property
    def state_text(self) -> str:
        return (self.state or ("unknown" if self.in_service else "not loaded")).lower()

    @property
    def queued(self) -> int | None:
        """In either queue."""
        known = [count for count in (self.waiting_requests, self.pending_requests) if count is not None]
        return sum(known) if known else None


EXPORTER = "dcgm-exporter"
"""In place of a runtime, for an address that tells of GPUs alone."""


@dataclass(slots=True)
class Server:
    """One reading of an address."""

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
    started: float | None = None
    settings: dict[str, str] = field(default_factory=dict)
    """What it says it runs with, under the names of its runtime's `LiveInterface.settings`. Never a secret."""
    machine: Machine | None = None
    """The GPUs that its metrics tell of."""


class Episode(NamedTuple):
    """A stretch of time in which one live finding held."""

    rule: str
    key: str
    """What it is about, such as a model or a GPU."""
    severity: str
    title: str
    began: float
    ended: float
    """When it was last seen to hold."""
