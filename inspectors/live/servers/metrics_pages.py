"""Finds the page that is safe to ask for, and reads it without holding up the event loop."""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import dataclass

from inspectors.facts.live.readings import Server
from inspectors.formats.metrics import MetricsParser, Sample
from inspectors.live.servers.address import Address
from inspectors.live.servers.endpoints import METRICS_PORT
from inspectors.live.servers.errors import Refused
from inspectors.live.servers.http import HttpClient
from inspectors.live.servers.identity import list_models
from inspectors.live.threads import in_thread_if
from inspectors.runtimes.live_interface import live_interfaces
from inspectors.runtimes.live_servers import server_from_samples, wanted_names

MAX_SAMPLES = 100_000
_FEW_SAMPLES = 2000
_PIECE = 64 * 1024


@dataclass(frozen=True)
class Page:
    origin: Address
    runtime: str | None
    """That which has just listed its models there. None for a port that has just been seen to list none."""
    last_segment: str = "metrics"

    @property
    def path(self) -> str:
        return live_interfaces()[self.runtime].metrics_path if self.runtime else f"/{self.last_segment}"

    def __str__(self) -> str:
        return f"{self.origin}{self.path}"


class PageReader:
    def __init__(self, client: HttpClient, address: Address) -> None:
        self._client, self._address = client, address
        self._parser = MetricsParser(wanted_names())

    async def locate(self, url: str) -> Page:
        """On a model server's own port, its runtime decides the page, whatever was named."""
        origin, last_segment = self._address.page(url)
        listing = await list_models(self._client, origin)
        return Page(origin, listing.runtime if listing else None, last_segment)

    async def read(self, page: Page) -> Server | None:
        """All that the page says. None if there is no such page."""
        if page.runtime:
            reply = await self._client.call(page.origin, page.runtime, f"GET {page.path}")
        else:
            reply = await self._client.call(page.origin, METRICS_PORT, "GET /{page}", page=page.last_segment)
        arrived = time.time()
        if reply.absent:
            return None
        if reply.status != 200:
            raise reply.refusal(page.origin)
        self._parser.next_page()
        samples: list[Sample] = []
        for number, piece in enumerate(_pieces(reply.body)):
            if number:
                await asyncio.sleep(0)
            samples += self._parser.parse(piece)
            if len(samples) > MAX_SAMPLES:
                raise Refused(f"it has more than {MAX_SAMPLES:,} series to read, which is the limit")
        address = str(self._address)
        found = await in_thread_if(len(samples) > _FEW_SAMPLES, lambda: server_from_samples(address, arrived, samples))
        if not found.runtime and reply.body[:1000].lstrip()[:1] not in (b"#", b""):
            raise Refused("its reply is not a metrics page")
        return found


def _pieces(body: bytes | bytearray) -> Iterator[str]:
    """Of whole lines. One that is longer than a piece is no sample, and is left out."""
    start = 0
    while start < len(body):
        if end := body.rfind(b"\n", start, start + _PIECE) + 1:
            yield body[start:end].decode(errors="replace")
        start = end or body.find(b"\n", start) + 1 or len(body)
