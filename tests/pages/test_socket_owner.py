"""The kernel's answer to who holds a socket, on real connections."""

import os
import socket
import struct
import subprocess
import sys
from contextlib import contextmanager

import pytest

from pages.state.socket_owner import peer_uid
from tests.live.test_owners import unshare
from tests.rigs import ROOT, RigUnavailable, users


@pytest.fixture(autouse=True)
def linux():
    if sys.platform != "linux":
        raise RigUnavailable("only Linux tells a socket's owner")


def ends(accepted):
    """As an ASGI server gives them."""
    return accepted.getpeername()[:2], accepted.getsockname()[:2]


def new_socket(host):
    if ":" not in host:
        return socket.socket()
    made = socket.socket(socket.AF_INET6)
    made.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
    return made


@contextmanager
def connection(listen_on="127.0.0.1", connect_to="127.0.0.1"):
    with new_socket(listen_on) as server, new_socket(connect_to) as client:
        try:
            server.bind((listen_on, 0))
        except OSError:
            raise RigUnavailable(f"this machine has no address {listen_on}") from None
        server.listen()
        client.connect((connect_to, server.getsockname()[1]))
        with server.accept()[0] as accepted:
            yield client, accepted


@pytest.mark.parametrize(
    ("listen_on", "connect_to"),
    [
        ("127.0.0.1", "127.0.0.1"),
        ("127.0.0.2", "127.0.0.2"),
        ("::1", "::1"),
        ("127.0.0.1", "::ffff:127.0.0.1"),
        ("::ffff:127.0.0.1", "127.0.0.1"),
    ],
)
def test_our_own_connection_is_ours(listen_on, connect_to):
    with connection(listen_on, connect_to) as (_, accepted):
        assert peer_uid(*ends(accepted)) == os.geteuid()


@pytest.mark.parametrize("uid", [users.ROOT_UID, users.STRANGER, users.NOBODY])
@pytest.mark.rig
def test_it_is_the_connecting_user_and_not_the_listening_one(uid):
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        users.tunnel(uid, server.getsockname()[1]) as url,
        socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))),
        server.accept()[0] as accepted,
    ):
        assert peer_uid(*ends(accepted)) == uid


def test_all_four_parts_of_the_connection_must_match():
    with connection() as (_, accepted), socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        client, server = ends(accepted)
        assert peer_uid(("127.0.0.2", client[1]), server) is None
        assert peer_uid(unused.getsockname(), server) is None
        assert peer_uid(client, ("127.0.0.2", server[1])) is None
        assert peer_uid(client, unused.getsockname()) is None


def test_a_listener_on_the_clients_port_is_not_the_client():
    with connection() as (_, accepted), socket.create_server(("127.0.0.1", 0)) as listener:
        assert peer_uid(listener.getsockname(), accepted.getsockname()) is None


def test_a_closed_socket_is_nobodys():
    """The kernel keeps it for a while, first as an orphan and then in TIME_WAIT, and shows it as root's."""
    with connection() as (client, accepted):
        pair = ends(accepted)
        client.sendall(b"GET / HTTP/1.1\r\n\r\n")
        client.close()
        assert peer_uid(*pair) is None
        accepted.recv(100)
    assert peer_uid(*pair) is None


def test_a_socket_that_was_reset_is_nobodys():
    with connection() as (client, accepted):
        pair = ends(accepted)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        client.close()
        assert peer_uid(*pair) is None


@pytest.mark.parametrize(
    "client", [("192.0.2.1", 80), ("::1", 80), ("testclient", 80), ("127.0.0.1", 70_000), ("127.0.0.1", None)]
)
def test_an_address_that_is_no_local_connection_is_nobodys(client):
    with connection() as (_, accepted):
        assert peer_uid(client, accepted.getsockname()) is None


@pytest.mark.parametrize(("uid", "expected"), [(1000, "1000"), (users.NOBODY, "None")])
@pytest.mark.rig
def test_in_a_user_namespace_the_uid_of_all_unmapped_users_is_nobodys(uid, expected):
    script = """
from tests.pages.test_socket_owner import connection, ends, peer_uid
with connection() as (_, accepted):
    print(peer_uid(*ends(accepted)))
"""
    command = [*unshare(f"--map-user={uid}"), sys.executable, "-c", script]
    assert subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.strip() == expected
