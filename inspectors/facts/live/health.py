"""What a window of readings comes to: a server's load and health, and who holds a GPU's memory."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.live.readings import FoundServer, Gpu, GpuProcess, LiveModel, Machine, Server
from inspectors.facts.live.window import Window

THIS_MACHINE = "this machine"
"""The target's name for the GPUs that NVML reads."""
FULL = 0.9
"""The share of a KV pool from which it counts as full."""
NEARLY_EXHAUSTED = 0.95
"""The share from which a queue is likely even where no gauge shows one."""


@dataclass(frozen=True)
class Load:
    """One model over some seconds. Rates are per second, and times are seconds."""

    seconds: float = 0.0
    kv_usage: float | None = None
    running: int | None = None
    waiting: int | None = None
    resting: bool = False
    """It has no work. Gauges that froze when the last request ended are then given as 0."""
    request_rate: float | None = None
    failure_rate: float | None = None
    preemption_rate: float | None = None
    prompt_token_rate: float | None = None
    generated_token_rate: float | None = None
    reuse_hit_rate: float | None = None
    queue_time: float | None = None
    compute_time: float | None = None
    batch_size: float | None = None
    percentiles: dict[str, dict[str, float]] = field(default_factory=dict)
    """By `Latency`, then `0.5`, `0.95` and `0.99`."""


TOO_EARLY = "Its cache is full or requests wait, and it has not been watched long enough to tell a spike from overload."


class State(StrEnum):
    """Worst first."""

    DOWN = "down"
    STALLED = "stalled"
    FAILING = "failing"
    NOT_READY = "not ready"
    DROWNING = "drowning"
    STRAINED = "strained"
    UNREADABLE = "unreadable"
    UNKNOWN = "unknown"
    SERVING = "serving"
    IDLE = "idle"

    @property
    def healthy(self) -> bool:
        return self in (State.SERVING, State.IDLE)

    @property
    def level(self) -> str:
        """As a verdict."""
        if self in (State.DOWN, State.STALLED, State.FAILING, State.NOT_READY):
            return "error"
        if self in (State.DROWNING, State.STRAINED):
            return "warning"
        return "ok" if self.healthy else "unknown"


@dataclass(eq=False)
class Health:
    window: Window[Server]
    state: State
    loads: list[tuple[LiveModel, Load]]
    """Of `last_good`."""
    last_good: Server | None
    deployment: Deployment | None = None
    why_unknown: str | None = None
    """For an unknown state, what to add."""

    @property
    def server(self) -> Server:
        return self.window.latest

    @property
    def main(self) -> tuple[LiveModel, Load] | None:
        """The fullest LLM; without one, the model with the longest queue."""

        def weight(entry: tuple[LiveModel, Load]) -> tuple[object, ...]:
            model, load = entry
            return model.serves_llm, load.kv_usage or 0, not model.steps, load.waiting or 0, load.request_rate or 0

        return max((entry for entry in self.loads if entry[0].in_service), key=weight, default=None)


class Use(StrEnum):
    """In the order that a bar draws them."""

    WEIGHTS = "weights"
    KV_USED = "KV in use"
    KV_IDLE = "KV reserved but idle"
    KV = "KV pool, use unknown"
    RUNTIME = "other runtime memory"
    SERVER = "server, not split"
    PROCESS = "other processes"
    UNKNOWN = "holder unknown"
    DRIVER = "driver"
    FREE = "free"


class Holding(NamedTuple):
    use: Use
    bytes: int
    estimated: bool = False
    holder: str | None = None


@dataclass(eq=False)
class GpuServer:
    """A server, with what is known of it from the GPUs' side."""

    name: str
    found: FoundServer | None = None
    health: Health | None = None
    deployment: Deployment | None = None
    held: dict[object, int | None] = field(default_factory=dict)
    """Bytes by the `identity` of each GPU that it computes on. A bare CUDA context does not count."""
    unsplit: str | None = None
    """Why its memory is not split, or not fully."""

    @property
    def engine(self) -> Engine | None:
        return self.deployment.engines[0] if self.deployment and len(self.deployment.engines) == 1 else None


@dataclass(eq=False)
class GpuUse:
    gpu: Gpu
    parts: list[Holding]
    servers: list[GpuServer]
    others: list[GpuProcess]
    """The processes of no server."""

    def bytes(self, *uses: Use, holder: str | None = None) -> int:
        return sum(part.bytes for part in self.parts if part.use in uses and holder in (None, part.holder))


@dataclass(eq=False)
class Host:
    """One machine's GPUs."""

    window: Window[Machine]
    gpus: list[GpuUse]
    """Of `last_good`."""
    last_good: Machine | None

    @property
    def target(self) -> str:
        return self.window.latest.source or THIS_MACHINE

    @property
    def name(self) -> str:
        return (self.last_good and self.last_good.host) or self.target

    @property
    def current(self) -> bool:
        return self.last_good is self.window.latest

    @property
    def servers(self) -> list[GpuServer]:
        return list(dict.fromkeys(server for use in self.gpus for server in use.servers))
