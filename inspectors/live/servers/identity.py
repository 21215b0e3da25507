"""Who answers at an address. This is asked at every poll, because what is safe to ask next depends on it."""

from dataclasses import dataclass, field
from typing import Any

from inspectors.facts.safe_text import shorten
from inspectors.live.servers.address import Address
from inspectors.live.servers.endpoints import UNKNOWN
from inspectors.live.servers.errors import Denied, Refused
from inspectors.live.servers.http import HttpClient
from inspectors.runtimes import get_runtime
from inspectors.runtimes.live_interface import live_interfaces


@dataclass(frozen=True)
class Listing:
    """What /v1/models says."""

    runtime: str
    names: tuple[str, ...]
    card: dict[str, Any] = field(compare=False)
    """Of the first model. The others are its aliases and adapters."""


def unrecognised() -> Refused:
    titles = ", ".join(get_runtime(name).title for name in live_interfaces())
    return Refused(f"its reply is not that of {titles} or a DCGM exporter")


async def list_models(client: HttpClient, address: Address) -> Listing | None:
    """None only when the port has no such list, and so is not trtllm-serve's. In doubt it raises Refused."""
    reply = await client.call(address, UNKNOWN, "GET /v1/models")
    if reply.absent or (reply.status == 200 and reply.body[:6] in (b"", b"# HELP", b"# TYPE")):
        return None  # to any path, Triton's metrics port answers with nothing, and some others with their page
    if reply.status != 200:
        raise reply.refusal(address)
    match reply.json():
        case {"data": [{"id": str(), "owned_by": str(owner)} as card, *_] as cards}:
            listed = (one["id"] for one in cards if isinstance(one, dict) and "id" in one)
            for runtime, live in live_interfaces().items():
                if live.owner == owner:
                    return Listing(runtime, tuple(shorten(str(name), 200) for name in listed), card)
            raise Refused(
                f'its models are owned by "{shorten(owner, 40)}", which is no runtime known here; '
                "if it is a gateway, give the address of a server behind it"
            )
    raise unrecognised()


async def triton_version(client: HttpClient, address: Address) -> str | None:
    """None when it is not Triton's inference port."""
    reply = await client.call(address, UNKNOWN, "GET /v2")
    if reply.status != 200:
        if isinstance(refusal := reply.refusal(address), Denied):
            raise refusal
        return None
    match reply.json():
        case {"name": str(name), "version": str(version)} if name and version:
            return shorten(version, 40)
    return None
