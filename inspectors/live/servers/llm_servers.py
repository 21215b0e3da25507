"""One reading of a server that lists its models under /v1, or of a port that has only metrics."""

import math
import time

from inspectors.facts.live.readings import LiveModel, Server
from inspectors.facts.safe_text import shorten
from inspectors.live.servers.address import Address
from inspectors.live.servers.errors import Refused, ServerError
from inspectors.live.servers.http import HttpClient
from inspectors.live.servers.identity import Listing, unrecognised
from inspectors.live.servers.metrics_pages import Page, PageReader
from inspectors.live.servers.parts import REFRESH, part
from inspectors.runtimes.live_interface import LiveInterface, live_interfaces
from inspectors.runtimes.live_models import UNNAMED, first_models

_NO_NAME = (UNNAMED, "undefined")


class LlmReader:
    def __init__(self, client: HttpClient, pages: PageReader, address: Address) -> None:
        self._client, self._pages, self._address = client, pages, address
        self.forget()

    def forget(self) -> None:
        self._version: str | None = None
        self._settings: dict[str, str] = {}
        self._details_problem: str | None = None
        self._details_asked = -math.inf
        self._details_pending = False
        self._run: object = None
        self._finished = 0

    def failed(self) -> None:
        """Details that are slow to come are not asked for again at once: SGLang's wait for its scheduler."""
        if not self._details_pending:
            self.forget()
        self._details_pending = False

    async def read(self, server: Server, listing: Listing) -> None:
        runtime, live = listing.runtime, live_interfaces()[listing.runtime]
        server.runtime, server.status, server.settings = runtime, "ready", live.pick_settings(listing.card)
        if live.version_label:
            kept = {name for name, _ in first_models([(name, "") for name in listing.names], server.problems)}
            server.models = [LiveModel(name, state="READY") for name in dict.fromkeys(listing.names) if name in kept]
        else:
            server.models = [LiveModel(listing.names[0], state="READY", serves_llm=True, gauges_lag=live.gauges_lag)]
        page, named = Page(self._address, runtime), self._address.metrics
        with part(server, f"metrics page {named or page}", ServerError):
            if named and str(self._address.page(named)[0]) != str(self._address):
                page = await self._pages.locate(named)
            await self._read_metrics(server, page, listing)
        self._recall(server, listing)
        if live.health_path:
            reply = await self._client.call(self._address, runtime, f"GET {live.health_path}")
            server.status = "not ready" if reply.status in live.unhealthy else "ready"
        if live.details:
            await self._refresh(server, live, page.origin if live.details.beside_metrics else self._address)

    async def read_port(self, server: Server) -> None:
        """Of an address that has just been seen to list no models."""
        named = self._address.metrics
        page = await self._pages.locate(named) if named else Page(self._address, None)
        if not (found := await self._pages.read(page)):
            raise unrecognised()
        server.runtime, server.status, server.problems = found.runtime, found.status, found.problems
        if not found.runtime:
            return
        _take(server, found, page)
        self._recall(server, None)
        live = live_interfaces().get(found.runtime)
        if live and live.details and live.details.beside_metrics:
            await self._refresh(server, live, page.origin)

    async def _read_metrics(self, server: Server, page: Page, listing: Listing) -> None:
        found, own = await self._pages.read(page), page.origin is self._address
        if not (found and found.runtime):
            if not own:
                raise Refused("it has none of this runtime's metrics; is that the server's metrics port?")
            return  # they are switched off
        names = {model.name for model in found.models}.difference(_NO_NAME)
        if found.runtime != listing.runtime or not (own or names <= set(listing.names)):
            raise Refused("it does not list this server's models, so it is another server's page")
        if len(found.models) == 1 and not names:
            found.models[0].name = listing.names[0]
        for model in found.models:
            model.state = model.state or ("READY" if model.name in listing.names else None)
        server.problems += found.problems
        _take(server, found, page)

    def _recall(self, server: Server, listing: Listing | None) -> None:
        """What was read earlier holds unless this is another run of the server."""
        run, finished = (server.runtime, listing, server.started), sum(m.success_count or 0 for m in server.models)
        if run != self._run or finished < self._finished:
            self.forget()
        self._run, self._finished = run, finished
        server.version, server.settings = self._version, self._settings | server.settings

    async def _refresh(self, server: Server, live: LiveInterface, origin: Address) -> None:
        if time.monotonic() - self._details_asked >= REFRESH:
            self._details_asked, self._details_pending = time.monotonic(), True
            self._details_problem = "they did not come in time"
            try:
                self._version, self._settings = await self._read_details(server.runtime or "", live, origin)
                self._details_problem = None
            except ServerError as error:
                self._details_problem = str(error)
            self._details_pending = False
            server.version, server.settings = self._version, server.settings | self._settings
        if self._details_problem:
            server.problems.append(f"version and settings: {self._details_problem}")

    async def _read_details(
        self, runtime: str, live: LiveInterface, origin: Address
    ) -> tuple[str | None, dict[str, str]]:
        assert live.details
        for path in live.details.paths:
            reply = await self._client.call(origin, runtime, f"GET {path}")
            if reply.absent:
                continue
            if reply.status != 200:
                raise reply.refusal(origin)
            if not isinstance(content := reply.json(), dict):
                raise Refused("its reply is not a JSON object")
            for section in map(content.get, live.details.sections):
                if isinstance(section, dict):
                    content |= {name: value for name, value in section.items() if value is not None}
            version = content.get(live.details.version)
            return shorten(version, 40) if isinstance(version, str) else None, live.pick_settings(content)
        return None, {}


def _take(server: Server, found: Server, page: Page) -> None:
    server.time, server.started, server.machine = found.time, found.started, found.machine
    server.models, server.metrics_address = found.models or server.models, str(page)
    server.settings |= found.settings
