"""HTTP with a size limit. It follows no redirect and uses no proxy, so only the named address is contacted."""

import errno
from dataclasses import dataclass

import aiohttp

from inspectors.facts.units import MIB

LARGEST_REPLY = 32 * MIB


class ServerError(Exception):
    """A server could not be read. The message says why, and what to try."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes

    async def read(self) -> bytes:
        return self.body


async def request(session: aiohttp.ClientSession, method: str, url: str) -> Reply:
    try:
        async with session.request(
            method, url, allow_redirects=False, headers={"Accept-Encoding": "identity"}
        ) as reply:
            body = bytearray()
            async for chunk in reply.content.iter_chunked(MIB):
                body += chunk
                if len(body) > LARGEST_REPLY:
                    raise ServerError(f"its reply is larger than {LARGEST_REPLY // MIB} MiB, which is the limit")
            return Reply(reply.status, bytes(body))
    except aiohttp.ClientSSLError as error:
        raise ServerError(f"the TLS handshake failed ({error.os_error})") from None
    except aiohttp.ClientConnectorDNSError:
        raise ServerError("the host name does not resolve") from None
    except aiohttp.ClientConnectorError as error:
        if url.startswith("https:") and isinstance(error.os_error, ConnectionResetError):
            raise ServerError("that port does not answer in TLS; try http://") from None
        if error.errno in (errno.ECONNREFUSED, None):
            raise ServerError("nothing listens there (connection refused); is the server up, on that port?") from None
        raise ServerError(f"could not connect ({error.strerror})") from None
    except aiohttp.ClientPayloadError:
        raise ServerError("its reply was cut off") from None
    except aiohttp.ClientError:
        raise ServerError("that port does not answer in HTTP; if it is the gRPC port, write grpc://") from None
