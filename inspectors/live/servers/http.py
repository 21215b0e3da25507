"""HTTP with a size limit. It follows no redirect and uses no proxy, so only the named address is contacted."""

import errno
import json
import os
import socket
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import quote

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult

from inspectors.facts.safe_text import shorten
from inspectors.facts.units import MIB
from inspectors.live.servers.address import Address
from inspectors.live.servers.credentials import denied, headers_for, without_credentials
from inspectors.live.servers.endpoints import ensure_allowed
from inspectors.live.servers.errors import REFUSED, UNRESOLVED, UNTRUSTED, Refused, ServerError
from inspectors.live.threads import in_thread

MAX_REPLY_BYTES = 32 * MIB
MAX_JSON_BYTES = 8 * MIB
"""Parsing JSON stops every other thread, and so every other server's reading."""


@dataclass(frozen=True)
class HttpReply:
    status: int
    body: bytes | bytearray

    @property
    def absent(self) -> bool:
        """There is no such page. Triton says so with 400."""
        return self.status in (400, 404, 405)

    def json(self) -> Any:
        """None if it is not JSON."""
        if len(self.body) > MAX_JSON_BYTES:
            raise Refused(f"its reply is larger than {MAX_JSON_BYTES // MIB} MiB, which is the limit for JSON")
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    def refusal(self, address: Address) -> Refused:
        """What to say of a status other than 200."""
        content = self.json() if len(self.body) < 10_000 else None
        detail = content.get("error") if isinstance(content, dict) else None
        detail = detail if isinstance(detail, str) else ""
        if self.status in (401, 403) or "API is restricted" in detail:
            return denied(address, f"HTTP {self.status}", detail)
        if 300 <= self.status < 400 and self.status != 304:
            detail = "redirects are not followed; give the address that it leads to"
        detail = shorten(without_credentials(detail, address), 200)
        answer = f"it answered HTTP {self.status}"
        return Refused(f"{answer}: {detail}" if detail else answer)


class _Resolver(AbstractResolver):
    """aiohttp's own looks names up in the loop's few threads, which a dead name server would fill."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await in_thread(lambda: socket.getaddrinfo(host, port, family, socket.SOCK_STREAM))
        flags = socket.AI_NUMERICHOST | socket.AI_NUMERICSERV
        return [
            ResolveResult(hostname=host, host=str(place[0]), port=port, family=kind, proto=protocol, flags=flags)
            for kind, _, protocol, _, place in found
        ]

    async def close(self) -> None:
        """It holds nothing."""


def new_session() -> aiohttp.ClientSession:
    """It has no deadline of its own: the caller sets one for all of its calls."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(resolver=_Resolver()),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        auto_decompress=False,
    )


class HttpClient:
    """Makes the allowed calls, on connections that it keeps."""

    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    async def call(self, address: Address, known_as: str, endpoint: str, **parts: str) -> HttpReply:
        ensure_allowed(known_as, endpoint)
        method, path = endpoint.split()
        path = path.format_map({name: quote(part, safe="") for name, part in parts.items()})
        self._session = self._session or new_session()
        return await request(self._session, method, f"{address}{path}", headers_for(address))

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()


@lru_cache(maxsize=2)
def _trust(*_locations: str | None) -> ssl.SSLContext:
    """Loading the certificates is slow. OpenSSL reads the two variables itself."""
    return ssl.create_default_context()


async def request(
    session: aiohttp.ClientSession,
    method: str,
    url: str,
    headers: Mapping[str, str] | None = None,
    form: Mapping[str, str] | None = None,
) -> HttpReply:
    secure = url.startswith("https:")
    trust = _trust(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")) if secure else True
    try:
        async with session.request(
            method,
            url,
            allow_redirects=False,
            headers={"Accept-Encoding": "identity", **(headers or {})},
            data=form,
            ssl=trust,
        ) as reply:
            body = bytearray()
            while chunk := await reply.content.readany():
                body += chunk
                if max(len(body), reply.content_length or 0) > MAX_REPLY_BYTES:
                    raise ServerError(f"its reply is larger than {MAX_REPLY_BYTES // MIB} MiB, which is the limit")
            return HttpReply(reply.status, body)
    except aiohttp.ClientConnectorCertificateError as error:
        reason = getattr(error.certificate_error, "verify_message", "invalid")
        raise ServerError(f"its certificate is not trusted ({reason}); {UNTRUSTED}") from None
    except aiohttp.ClientSSLError as error:
        reason = getattr(error.os_error, "reason", None) or "no reason given"
        raise ServerError(f"the TLS handshake failed ({reason}); if that port has no TLS, write http://") from None
    except aiohttp.ClientConnectorError as error:
        if isinstance(error.os_error, socket.gaierror):
            raise ServerError(UNRESOLVED) from None
        if secure and isinstance(error.os_error, ConnectionResetError):
            raise ServerError("that port does not answer in TLS; try http://") from None
        if error.errno in (errno.ECONNREFUSED, None):
            raise ServerError(REFUSED) from None
        raise ServerError(f"could not connect ({error.strerror})") from None
    except aiohttp.ClientPayloadError:
        raise ServerError("its reply was cut off") from None
    except aiohttp.ClientConnectionError:
        advice = "" if secure else "; if that port has TLS, write https://, and if it is the gRPC port, write grpc://"
        raise ServerError(f"it closed the connection without an answer{advice}") from None
    except aiohttp.ClientError:
        raise ServerError("that port does not answer in HTTP; if it is the gRPC port, write grpc://") from None
