"""Who a request is from: the owner, who started the dashboard, or a visitor."""

import hashlib
import ipaddress
import os
import secrets
import socket
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import Scope
from streamlit import config

from inspectors.cli.dashboard import Launch
from pages.state.socket_owner import peer_uid

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
_ROLE_HEADER, _ID_HEADER = "x-servescope-role", "x-servescope-id"

USER_HEADERS = {_ROLE_HEADER: "role", _ID_HEADER: "id"}
"""Streamlit copies these into `st.user`, and resumes a session only on a socket that comes with the same values."""


class Browser(NamedTuple):
    """One browser of one user."""

    is_owner: bool
    id: str


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_shared() -> bool:
    """It was started for other people, so everyone is a visitor.

    A proxy or a container's port forwarder may connect as root on anyone's behalf, and need not say so.
    """
    return (
        Launch.current().require_token
        or bool(config.get_option("server.baseUrlPath").strip("/"))
        or not is_loopback(config.get_option("server.address"))
    )


@cache
def recognises_owner() -> bool:
    """Whether the owner gets in without the token. A connection of our own shows whether the system tells."""
    if is_shared():
        return False
    try:
        with socket.create_server(("127.0.0.1", 0)) as server, socket.create_connection(server.getsockname()) as own:
            return _is_owner(peer_uid(own.getsockname(), own.getpeername()))
    except OSError:
        return False


def _is_owner(uid: int | None) -> bool:
    """Root counts, since `kubectl port-forward` connects as root."""
    return uid is not None and uid in (0, os.geteuid())


def _is_proxied(request: HTTPConnection) -> bool:
    return any(name.startswith(_PROXY_HEADERS) for name in request.headers)


def is_direct(request: HTTPConnection) -> bool:
    """It names this machine by a loopback name, and no proxy says that it passed it on.

    A foreign name that resolves to 127.0.0.1 would let a web page use the owner's browser to read files.
    """
    try:
        host = urlsplit(f"//{request.headers.get('host', '')}").hostname
    except ValueError:
        return False
    return is_loopback(host) and not _is_proxied(request)


def identify(request: HTTPConnection, cookie: str) -> Browser:
    client, server = request.scope.get("client"), request.scope.get("server")
    # uvicorn replaces the client's address with the one in X-Forwarded-For, which could name the owner's socket.
    uid = peer_uid(client, server) if client and server and not _is_proxied(request) else None
    is_owner = recognises_owner() and _is_owner(uid) and is_direct(request)
    # A browser sends the cookie to every port of localhost, other users' too, so it counts only with the same uid.
    return Browser(is_owner, hashlib.sha256(f"{uid} {cookie}".encode()).hexdigest())


def pass_to_pages(scope: Scope, client: Browser) -> None:
    """This replaces any such headers that came with the request."""
    headers = MutableHeaders(scope=scope)
    headers[_ROLE_HEADER] = "owner" if client.is_owner else "visitor"
    headers[_ID_HEADER] = client.id


def current_browser() -> Browser:
    """Whom the page is drawn for."""
    return Browser(st.user.get("role") == "owner", str(st.user.get("id") or secrets.token_hex()))
