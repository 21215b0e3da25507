"""Joins the servers on a machine's GPUs to the live servers and deployments among the sources."""

import ipaddress
import socket
from collections import Counter
from collections.abc import Sequence
from functools import cache
from urllib.parse import urlsplit

import psutil

from inspectors.facts.deployment import Deployment
from inspectors.facts.live.health import GpuServer, Health
from inspectors.facts.live.readings import FoundServer, Gpu, Machine
from inspectors.facts.units import GIB
from inspectors.runtimes import get_runtime

BARE_CONTEXT = GIB
"""A process may touch every GPU that it can see. That takes less than this, and much less than a rank does."""


def servers_on_gpus(machine: Machine, healths: Sequence[Health], deployments: Sequence[Deployment]) -> list[GpuServer]:
    answering = [health for health in healths if health.last_good]
    servers = [_local(found, machine, answering, deployments) for found in machine.servers]
    joined = [server.health for server in servers]
    has_processes = any(gpu.processes for gpu in machine.gpus) and machine.servers
    if not has_processes:
        servers += filter(None, (_by_uuid(health, machine) for health in answering if health not in joined))
    names = Counter(server.name for server in servers)
    for server in servers:
        if names[server.name] == 1:
            continue
        if server.found:
            server.name += f" (pid {server.found.pid})"
        elif server.health:
            server.name += f" ({server.health.server.address})"
    return servers


def _local(
    found: FoundServer, machine: Machine, healths: Sequence[Health], deployments: Sequence[Deployment]
) -> GpuServer:
    health = next((health for health in healths if _listens_for(found, health)), None)
    if not health and sum(other.runtime == found.runtime for other in machine.servers) == 1:
        same = [each for each in healths if _runtime(each) == found.runtime and _its_gpus(each, machine)]
        health = same[0] if len(same) == 1 else None
    launched = (each for each in deployments if any(f.evidence.source == f"pid://{found.pid}" for f in each.facts))
    server = GpuServer(
        get_runtime(found.runtime).title, found, health, health.deployment if health else next(launched, None)
    )
    for gpu in machine.gpus:
        if sizes := [process.used_bytes for process in gpu.processes if process.server == found.pid]:
            server.held[gpu.identity] = None if None in sizes else sum(filter(None, sizes))
    bare = min(BARE_CONTEXT, max(filter(None, server.held.values()), default=0) / 4)
    server.held = {gpu: size for gpu, size in server.held.items() if size is None or size > bare}
    return server


def _runtime(health: Health) -> str | None:
    return health.last_good.runtime if health.last_good else None


def _listens_for(found: FoundServer, health: Health) -> bool:
    ports = {urlsplit(address).port for address in (found.address, found.metrics) if address}
    named = (health.server.address, health.last_good and health.last_good.metrics_address)
    places = [urlsplit(address) for address in named if address and "://" in address]
    return _runtime(health) == found.runtime and any(each.port in ports and _is_here(each.hostname) for each in places)


@cache
def _is_here(host: str | None) -> bool:
    """Whether the host is this machine. It makes no DNS query."""
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return host in ("localhost", socket.gethostname().lower())
    if address.is_loopback or address.is_unspecified:
        return True
    return any(own.address == host for card in psutil.net_if_addrs().values() for own in card)


def _its_gpus(health: Health, machine: Machine) -> list[Gpu]:
    """The GPUs that the server's own metrics list, which are all that it can see."""
    seen = health.last_good and health.last_good.machine
    uuids = {gpu.uuid for gpu in seen.gpus if gpu.uuid} if seen else set()
    return [gpu for gpu in machine.gpus if gpu.uuid in uuids]


def _by_uuid(health: Health, machine: Machine) -> GpuServer | None:
    """With no process to go by, a server is known to be on a GPU only if it needs all that it can see."""
    if not (gpus := _its_gpus(health, machine)):
        return None
    server = GpuServer(get_runtime(_runtime(health)).title, None, health, health.deployment)
    layout = server.engine.sharding if server.engine else None
    if len(gpus) == (layout.gpus if layout else 1):
        server.held = dict.fromkeys(gpu.identity for gpu in gpus)
    else:
        server.unsplit = f"{server.name} can see {len(gpus)} GPUs, and its metrics do not say which of them it uses."
    return server
