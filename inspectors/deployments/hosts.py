"""The machines that the readings show. A GPU that several sources report is recognised by its UUID alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspectors.deployments.gpu_memory import split
from inspectors.deployments.gpu_sharing import servers_on_gpus
from inspectors.facts.deployment import Deployment
from inspectors.facts.live.health import Health, Host
from inspectors.facts.live.readings import EXPORTER, DriverState, Machine, Server
from inspectors.facts.live.window import Window


def find_hosts(
    local: Window[Machine] | None,
    servers: Sequence[Window[Server]],
    healths: Sequence[Health],
    deployments: Sequence[Deployment],
) -> list[Host]:
    hosts = []
    for window in _windows(local, servers):
        good = next((reading for reading in reversed(window.readings) if reading.gpus), None)
        on_gpus = servers_on_gpus(good, healths, deployments) if good else []
        hosts.append(Host(window, [split(gpu, on_gpus) for gpu in good.gpus] if good else [], good))
    return hosts


def machines_of(window: Window[Server]) -> Window[Machine] | None:
    """The GPUs in a server's metrics."""

    def machine(server: Server) -> Machine:
        message = "; ".join(server.problems) or "its metrics name no GPU"
        return server.machine or Machine(server.time, DriverState.FAILED, message, source=server.address)

    has_any = any(server.machine for server in window.readings)
    return Window([machine(server) for server in window.readings], window.seconds) if has_any else None


def _windows(local: Window[Machine] | None, servers: Sequence[Window[Server]]) -> Iterator[Window[Machine]]:
    """Each GPU is taken from the source that knows most about it: NVML, then an exporter, then a server."""
    taken = {gpu.uuid for gpu in local.latest.gpus} if local else set()
    if local:
        yield local
    exporters_first = sorted(servers, key=lambda window: all(each.runtime != EXPORTER for each in window.readings))
    for window in filter(None, map(machines_of, exporters_first)):
        if any(gpu.uuid in taken for reading in window.readings for gpu in reading.gpus):
            own = [replace(each, gpus=tuple(g for g in each.gpus if g.uuid not in taken)) for each in window.readings]
            window = Window(own, window.seconds)
        if any(reading.gpus for reading in window.readings):
            yield window
        taken |= {gpu.uuid for gpu in window.latest.gpus if gpu.uuid}
