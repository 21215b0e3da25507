"""Which server each process on a GPU works for."""

import re
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from inspectors.facts.live.readings import FoundServer, Gpu, GpuProcess
from inspectors.facts.safe_text import shorten
from inspectors.live.processes.listeners import addresses, listening, sockets_of
from inspectors.live.processes.table import Process, ProcessTable, in_pid_namespace
from inspectors.runtimes.process_names import process_names

FOREIGN_PIDS = (
    "The driver gives the host's process numbers, which mean nothing inside this container. "
    "To see their names, start it with --pid=host."
)
ADDRESS_LIFE = 30.0

_MPIRUN = ("mpirun", "mpiexec", "orterun", "orted", "prterun", "prted", "hydra_pmi_proxy")
_RANKS = ("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID")
_REAPERS = re.compile(r"systemd|init|tini(?:-static)?|docker-init|dumb-init|catatonit|s6-svscan|containerd-shim.*")
_IDLE_INITS = ("sh", "bash", "dash", "zsh", "sleep", "tail", "cat", "pause", "sshd")
"""What a container often runs as pid 1. None of them starts a worker itself."""

_addresses: dict[object, tuple[str | None, str | None]] = {}
"""Those of the last reading. Finding one may take a look at every process."""


class Owner(NamedTuple):
    process: Process
    runtime: str


def with_owners(gpus: Iterable[Gpu]) -> tuple[tuple[Gpu, ...], tuple[FoundServer, ...]]:
    """The GPUs with their processes named, and the servers that those work for."""
    table, confined = ProcessTable(), in_pid_namespace()
    owners: set[Owner] = set()
    foreign: set[int] = set()

    def named(listed: GpuProcess) -> GpuProcess:
        process = table.get(listed.pid)
        if confined and not (process and process.uses_nvidia):
            foreign.add(listed.pid)
        if not process or listed.pid in foreign:
            return listed
        if owner := owner_of(process):
            owners.add(owner)
        return replace(
            listed,
            name=process.label,
            server=owner.process.pid if owner else None,
            container=process.container,
            orphan_of=None if owner else _orphan_of(process),
            started=process.started,
        )

    joined = []
    for gpu in gpus:
        processes = tuple(map(named, gpu.processes))
        messages = [gpu.message, FOREIGN_PIDS if any(process.pid in foreign for process in processes) else None]
        joined.append(replace(gpu, processes=processes, message=" ".join(filter(None, messages)) or None))
    if foreign:  # A server in this container is still worth offering, though its memory cannot be told.
        owners.update(_servers_among(table.everyone))
    return tuple(joined), _described(sorted(owners, key=lambda owner: owner.process.pid))


def owner_of(process: Process) -> Owner | None:
    """The server that a process is, or works for."""
    runtime = None
    for each in process.lineage:
        if each.launch:
            return Owner(_leader(_before_forks(each)), each.launch.runtime)
        title = runtime and process_names()[runtime].retitled
        if runtime and title and " ".join(each.words).startswith(title):
            master = _before_forks(each)
            started_by = master.parent and master.parent.launch  # A wrapper with the same flags tells more.
            return owner_of(master.parent) if master.parent and started_by else Owner(master, runtime)
        runtime = runtime or _marked(each, "workers")
    return _owner_through_ray(process) or _owner_through_mpi(process)


def _marked(process: Process, kind: str) -> str | None:
    """The runtime whose pattern of that kind fits the process."""
    line = " ".join(process.words)
    patterns = ((runtime, getattr(names, kind)) for runtime, names in process_names().items())
    return next((runtime for runtime, pattern in patterns if pattern and re.search(pattern, line)), None)


def _before_forks(process: Process) -> Process:
    """A forked worker keeps its server's command line."""
    return next(each for each in process.lineage if not each.parent or each.parent.words != process.words)


def _servers_among(processes: Iterable[Process]) -> set[Owner]:
    return {Owner(_leader(_before_forks(each)), each.launch.runtime) for each in processes if each.launch}


def _launcher(process: Process) -> Process | None:
    return next((each for each in process.lineage[1:] if each.name.startswith((*_MPIRUN, "slurmstepd"))), None)


def _rank(process: Process) -> int | None:
    values = ((process.environment or {}).get(name, "") for name in _RANKS)
    return next((int(value) for value in values if value.isdecimal()), None)


def _leader(server: Process) -> Process:
    """Of the MPI ranks that each run the server's program, the first on this machine."""
    if not server.launch or not server.launch.names.mpi_workers or not (launcher := _launcher(server)):
        return server
    runtime, names = server.launch.runtime, server.launch.names
    if server.open_files and any(listening(server, each, sockets_of(server)) for each in names.listeners):
        return server  # One job may also start several servers.
    ranks = [each for each in launcher.descendants() if each.launch and each.launch.runtime == runtime]
    if (own := _rank(server)) is not None:
        earlier = [(rank, each.pid, each) for each in ranks if (rank := _rank(each)) is not None and rank < own]
        return _before_forks(min(earlier)[2]) if earlier else server
    # Another user's variables are closed to us. mpirun starts its ranks in order.
    if server.parent is launcher and launcher.name.startswith(_MPIRUN):
        return min((each for each in ranks if each.parent is launcher), key=_age, default=server)
    return server


def _age(process: Process) -> tuple[float, int]:
    return process.started or 0, process.pid


def _owner_through_mpi(process: Process) -> Owner | None:
    """A rank that mpirun started beside the server, or for it."""
    if not any(_marked(each, "mpi_workers") for each in process.lineage) or not (launcher := _launcher(process)):
        return None
    return _only({owner for owner in _servers_among(launcher.descendants()) if _uses_mpi(owner)})


def _uses_mpi(owner: Owner) -> bool:
    return process_names()[owner.runtime].mpi_workers is not None


def _owner_through_ray(process: Process) -> Owner | None:
    """Ray's workers descend from its own daemon. They are a server's only if no other one here could have them."""
    under_ray = any(each.name == "raylet" for each in process.lineage[1:2])
    if not (runtime := _marked(process, "ray_workers") or (under_ray and _marked(process, "workers"))):
        return None
    return _only(
        {
            owner
            for owner in _servers_among(process.table.everyone)
            if owner.runtime == runtime
            and owner.process.container == process.container
            and "ray" in map(owner.process.setting, ("distributed_executor_backend", "data_parallel_backend"))
        }
    )


def _only(owners: set[Owner]) -> Owner | None:
    return owners.pop() if len(owners) == 1 else None


def _orphan_of(process: Process) -> str | None:
    """Only when the topmost worker has been adopted by a process that cannot have started it."""
    if not (runtime := _marked(process, "workers")):
        return None
    above = next((each for each in process.lineage if not _marked(each, "workers")), None)
    if not above:
        return None
    is_machine_init = above.pid == 1 and not in_pid_namespace()
    adopted = is_machine_init or _REAPERS.fullmatch(above.name) or (above.name in _IDLE_INITS and above.is_init)
    return runtime if adopted else None


def _described(owners: list[Owner]) -> tuple[FoundServer, ...]:
    known, found = _addresses.copy(), []
    _addresses.clear()
    for process, runtime in owners:
        names, sockets = process_names()[runtime], sockets_of(process)
        key = (process.pid, process.started, sockets, time.monotonic() // ADDRESS_LIFE)
        _addresses[key] = known.get(key) or addresses(process, names, sockets)
        model = model_of(process)
        found.append(
            FoundServer(process.pid, runtime, model and shorten(model, 200), process.container, *_addresses[key])
        )
    # Two servers of another user that want one port: only one has it, and we may not know which.
    claims = Counter(server.address for server in found)
    return tuple(
        replace(each, address=None, metrics=None) if each.address and claims[each.address] > 1 else each
        for each in found
    )


def model_of(server: Process) -> str | None:
    return (server.launch.model or server.setting(server.launch.names.model_flags)) if server.launch else None
