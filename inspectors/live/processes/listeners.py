"""Where this machine reaches a server's process, from the kernel's socket tables. Nothing is contacted."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from itertools import chain, islice
from pathlib import Path
from threading import Thread

from inspectors.live.processes.table import Process, ProcessTable
from inspectors.runtimes.process_names import Listener, Processes

_LISTENING = "0A"
_OFF = (None, "0", "false", "off")


@dataclass(frozen=True)
class Socket:
    host: IPv4Address | IPv6Address
    port: int
    user: int
    inode: str


@lru_cache(maxsize=1)
def _sockets_by_namespace(table: ProcessTable) -> dict[int | None, frozenset[Socket]]:
    """Empty at first. Each new look at the processes has a table of its own, and so reads the sockets again."""
    return {}


def sockets_of(process: Process) -> frozenset[Socket]:
    """All that listen in its network namespace. That takes milliseconds, so one look at the processes asks once."""
    known = _sockets_by_namespace(process.table)
    if (network := _network(process.folder)) not in known:
        known[network] = _read_sockets(process)
    return known[network]


def _read_sockets(process: Process) -> frozenset[Socket]:
    """The kernel walks all its connections for each table, so the two are read side by side."""
    ipv6: list[Socket] = []
    reading = Thread(target=lambda: ipv6.extend(_read_table(process, "tcp6")), name="servescope-call", daemon=True)
    reading.start()
    ipv4 = list(_read_table(process, "tcp"))
    reading.join()
    return frozenset(ipv4 + ipv6)


def _read_table(process: Process, table: str) -> Iterator[Socket]:
    with suppress(OSError, ValueError, IndexError), (process.folder / "net" / table).open() as lines:
        for fields in map(str.split, islice(lines, 1, None)):
            if fields[3] != _LISTENING:
                return  # The kernel lists those that listen first.
            host, port = fields[1].split(":")
            packed = b"".join(int(word, 16).to_bytes(4, sys.byteorder) for word in re.findall(".{8}", host))
            yield Socket(ip_address(packed), int(port, 16), int(fields[7]), fields[9])


def addresses(process: Process, names: Processes, sockets: frozenset[Socket]) -> tuple[str | None, str | None]:
    """Its address, and its metrics page if that is on another port."""
    if not process.launch:  # A title has replaced its flags, so only a single port tells.
        own = [socket for socket in sockets if f"socket:[{socket.inode}]" in (process.open_files or ())]
        place = _reached_at(process, own[0]) if len(own) == 1 else None
        return place and f"http://{place}", None
    address = next(filter(None, (_address(process, listener, sockets) for listener in names.listeners)), None)
    metrics = names.metrics and _address(process, names.metrics, sockets)
    return address, f"{metrics}/metrics" if metrics and metrics != address else None


def listening(process: Process, listener: Listener, sockets: frozenset[Socket]) -> Socket | None:
    """Its socket on the port that its flags give. A server listens on others too, for its own workers."""
    port = process.setting(listener.flag) or str(listener.default)
    own = [socket for socket in sockets if str(socket.port) == port and _holds(process, socket)]
    return min(own, key=lambda socket: (socket.host.version, socket.host.packed), default=None)


def _holds(process: Process, socket: Socket) -> bool:
    if process.open_files is None:  # Another user's. The socket's owner is all that we may know.
        return socket.user == process.user
    name = f"socket:[{socket.inode}]"
    return name in process.open_files or any(name in (child.open_files or ()) for child in process.descendants())


def _address(process: Process, listener: Listener, sockets: frozenset[Socket]) -> str | None:
    socket = listening(process, listener, sockets)
    if not socket or not (place := _reached_at(process, socket)):
        return None
    secure = process.setting(listener.secure_flag or "")
    return f"{listener.scheme}{'' if (secure and secure.lower()) in _OFF else 's'}://{place}"


def _reached_at(process: Process, socket: Socket) -> str | None:
    if _shares_our_network(process):
        return _place(socket.host, socket.port)
    if socket.host.is_loopback:
        return None
    local = re.findall(r"([\d.]+)\n\s+/32 host LOCAL", process.text("net/fib_trie"))
    inside = set(local) if socket.host.is_unspecified else {str(socket.host)}
    published = (place for *target, place in _published(process) if target[0] in inside and target[1] == socket.port)
    return min(published, key=lambda place: (place.startswith("["), place), default=None)


def _shares_our_network(process: Process) -> bool:
    return _network(process.folder) == _network(Path("/proc/self"))


def _network(folder: Path) -> int | None:
    """Each namespace has a table of its own, and anyone may ask which file that is."""
    try:
        return (folder / "net" / "tcp").stat().st_ino
    except OSError:
        return None


def _published(process: Process) -> Iterator[tuple[str, int, str]]:
    """Each container address and port that a docker-proxy forwards to, and from where."""
    for proxy in process.table.everyone:
        if proxy.name == "docker-proxy" and _shares_our_network(proxy):
            flags = dict(zip(proxy.words, chain(proxy.words[1:], [""]), strict=True))
            try:
                place = _place(ip_address(flags["-host-ip"]), int(flags["-host-port"]))
                if flags["-proto"] == "tcp":
                    yield flags["-container-ip"], int(flags["-container-port"]), place
            except (KeyError, ValueError):
                continue


def _place(host: IPv4Address | IPv6Address, port: int) -> str:
    if isinstance(host, IPv6Address) and not host.ipv4_mapped:
        return f"[{'::1' if host.is_unspecified else host}]:{port}"
    host = getattr(host, "ipv4_mapped", host)
    return f"{'127.0.0.1' if host.is_unspecified else host}:{port}"
