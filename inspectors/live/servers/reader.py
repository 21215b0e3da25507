"""One reading of any server, poll after poll."""

import asyncio
import sys
import time
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from inspectors.facts.live.readings import Server
from inspectors.live import DEFAULT_TIMEOUT
from inspectors.live.servers.address import Address
from inspectors.live.servers.errors import Refused, ServerError
from inspectors.live.servers.http import HttpClient
from inspectors.live.servers.identity import list_models, triton_version
from inspectors.live.servers.llm_servers import LlmReader
from inspectors.live.servers.metrics_pages import PageReader
from inspectors.live.threads import in_thread_if
from inspectors.runtimes.live_servers import complete

if TYPE_CHECKING:
    from inspectors.live.servers.triton import TritonReader

_CLOSING = 0.5
_TRITON = "inspectors.live.servers.triton"


class ServerReader:
    """Belongs to the event loop of its first reading, and takes one reading at a time."""

    def __init__(self, address: Address, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.address, self.timeout = address, timeout
        self._client = HttpClient()
        self._pages = PageReader(self._client, address)
        self._llm = LlmReader(self._client, self._pages, address)
        self._triton: TritonReader | None = None

    async def read(self) -> Server:
        """Never raises, nor waits past the timeout. What was read before a failure is kept."""
        server = Server(str(self.address), time.time())
        if problem := await self._try(server):
            server.problems.append(problem)
            self._llm.failed()
            if self._triton:
                self._triton.failed(reached=bool(server.runtime))
        complete(server)
        return server

    async def close(self) -> None:
        self._drop_triton()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING):
                await self._client.close()

    async def _try(self, server: Server) -> str | None:
        try:
            async with asyncio.timeout(self.timeout):
                await self._read(server)
        except TimeoutError:
            return f"{'the reading did not finish' if server.runtime else 'no answer'} within {self.timeout:g} s"
        except ServerError as error:
            return str(error)
        except Exception as error:  # its text could quote a header
            return f"it could not be read ({type(error).__name__})"
        return None

    async def _read(self, server: Server) -> None:
        if self.address.is_grpc:
            return await (await self._triton_reader()).read(server)
        asked = self._triton is not None  # a Triton is spared the question for /v1/models
        if asked and await self._read_triton(server):
            return None
        self._drop_triton()
        try:
            listing = await list_models(self._client, self.address)
        except Refused:  # a gateway may pass on only Triton's paths
            if asked or not await self._read_triton(server):
                raise
            return None
        if listing:
            await self._llm.read(server, listing)
        elif asked or not await self._read_triton(server):
            await self._llm.read_port(server)
        return None

    async def _read_triton(self, server: Server) -> bool:
        if not (version := await triton_version(self._client, self.address)):
            return False
        self._llm.forget()
        server.runtime, server.version = "triton", version
        await (await self._triton_reader()).read(server)
        return True

    async def _triton_reader(self) -> "TritonReader":
        if not self._triton:
            # gRPC and Triton's messages take a third of a second to import.
            loaded = hasattr(sys.modules.get(_TRITON), "TritonReader")
            module = await in_thread_if(not loaded, lambda: import_module(_TRITON))
            self._triton = module.TritonReader(self._client, self._pages, self.address)
        return self._triton

    def _drop_triton(self) -> None:
        if self._triton:
            self._triton.close()
        self._triton = None
