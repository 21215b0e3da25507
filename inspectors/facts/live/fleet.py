"""Many hosts and servers at a glance."""

from dataclasses import dataclass, field

from inspectors.facts.live.health import State


@dataclass
class Target:
    """What Prometheus has of one scraped address."""

    job: str
    instance: str
    runtime: str | None
    """`EXPORTER` for a host. None where its metrics are of no known kind, though others of its job are."""
    up: bool = True
    name: str | None = None
    """A host's name, or a server's model."""
    figures: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class TargetStatus:
    target: Target
    state: State
    why: str


@dataclass
class Fleet:
    time: float
    servers: list[TargetStatus] = field(default_factory=list)
    hosts: list[TargetStatus] = field(default_factory=list)
    """Both are worst first."""
    problem: str | None = None
