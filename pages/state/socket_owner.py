"""Asks Linux which user is at the other end of a TCP connection on loopback.

It uses sock_diag(7), as `ss` does. That is one lookup in the kernel's hash table, where reading /proc/net/tcp would
walk every socket of the machine for each request.
"""

import socket
import struct
import sys
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

Endpoint = tuple[str, int]

_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_NLM_F_REQUEST = 1
_TCP_ESTABLISHED = 1
_INET_DIAG_NOCOOKIE = b"\xff" * 8

_HEADER = struct.Struct("=IHH8x")  # nlmsghdr: length, type, flags
_REQUEST = struct.Struct("=BB2xI")  # inet_diag_req_v2: family, protocol, states
_SOCKET_ID = struct.Struct("!HH16s16s4x8s")  # inet_diag_sockid: both ports, both addresses, cookie
_REPLY = struct.Struct("=xB62xII")  # inet_diag_msg: state, uid, inode

_ALL_UIDS = 2**32 - 1
_DEFAULT_OVERFLOW_UID = 65534


def peer_uid(client: Endpoint, server: Endpoint) -> int | None:
    """The user who holds the client's end, or None if the system does not tell for certain."""
    if sys.platform != "linux":
        return None
    try:
        reply = _look_up(client, server)
        _, kind, _ = _HEADER.unpack_from(reply)
        if kind != _SOCK_DIAG_BY_FAMILY:  # The kernel sent an error, such as "no such socket".
            return None
        state, uid, inode = _REPLY.unpack_from(reply, _HEADER.size)
    except (OSError, ValueError, struct.error):
        return None
    # A socket that its process has closed has no inode, and may show uid 0. Where no connection matches, the kernel
    # answers with whatever listens on the client's port.
    if state != _TCP_ESTABLISHED or not inode or uid == _overflow_uid():
        return None
    return int(uid)


def _look_up(client: Endpoint, server: Endpoint) -> bytes:
    source, destination = _loopback(client[0]), _loopback(server[0])
    family = socket.AF_INET if source.version == 4 else socket.AF_INET6
    request = _REQUEST.pack(family, socket.IPPROTO_TCP, 1 << _TCP_ESTABLISHED)
    request += _SOCKET_ID.pack(client[1], server[1], source.packed, destination.packed, _INET_DIAG_NOCOOKIE)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(_HEADER.pack(_HEADER.size + len(request), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST) + request)
        # The kernel has answered by the time that `send` returns, so the event loop never waits here.
        return kernel.recv(4096, socket.MSG_DONTWAIT)


def _loopback(host: str) -> IPv4Address | IPv6Address:
    """The kernel files a connection to a v4-mapped address under IPv4."""
    address = ip_address(host)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if not address.is_loopback:
        raise ValueError(f"{host} is not a loopback address")
    return address


@cache
def _overflow_uid() -> int | None:
    """A user namespace shows every user whom it does not map under this one uid. None where all are mapped."""
    try:
        mapped = sum(int(line.split()[2]) for line in Path("/proc/self/uid_map").read_text().splitlines())
        return None if mapped == _ALL_UIDS else int(Path("/proc/sys/kernel/overflowuid").read_text())
    except OSError:
        return _DEFAULT_OVERFLOW_UID
