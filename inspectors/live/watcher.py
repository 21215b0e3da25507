"""The one poller. All servers share an event loop, and each keeps its own pace, so a slow one delays no other."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from inspectors.facts.live.health import THIS_MACHINE
from inspectors.facts.live.readings import Machine, Server
from inspectors.live import INTERVAL
from inspectors.live.gpus.nvml import read_machine
from inspectors.live.servers.address import Address
from inspectors.live.trail import KEPT_SECONDS, Trail

Listener = Callable[[str, Any], None]
"""Gets a target's name and its new reading. It must not block."""


class Watcher:
    def __init__(
        self,
        timeout: float,
        interval: float = INTERVAL,
        kept: float = KEPT_SECONDS,
        listener: Listener = lambda target, reading: None,
        earlier: Callable[[str], Sequence[Any]] = lambda target: (),
    ) -> None:
        self._timeout, self._interval, self._kept = timeout, interval, kept
        self._listener, self._earlier = listener, earlier
        self._servers: dict[Address, tuple[Trail[Server], Future[None]]] = {}
        self._machine: Trail[Machine] | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock, self._stopped = threading.RLock(), threading.Event()

    def watch(self, addresses: Iterable[Address]) -> None:
        """These, and no others."""
        wanted = dict.fromkeys(addresses)
        with self._lock:
            for address in self._servers.keys() - wanted:
                self._servers.pop(address)[1].cancel()
            for address in wanted:
                if address not in self._servers:
                    trail: Trail[Server] = self._trail(str(address))
                    polling = asyncio.run_coroutine_threadsafe(self._poll(address, trail), self._event_loop())
                    self._servers[address] = trail, polling

    def watch_machine(self) -> None:
        with self._lock:
            if not self._machine:
                self._machine = self._trail(THIS_MACHINE)
                threading.Thread(target=self._poll_machine, name="servescope-gpus", daemon=True).start()

    @property
    def addresses(self) -> list[Address]:
        with self._lock:
            return list(self._servers)

    def servers(self, addresses: Sequence[Address]) -> list[list[Server]]:
        """Each one's readings. Only a server that has not been asked yet is waited for."""
        with self._lock:
            trails = [self._servers[address][0] if address in self._servers else Trail() for address in addresses]
        deadline = time.monotonic() + self._timeout + 1
        for trail in trails:
            trail.fresh.wait(deadline - time.monotonic())
        return [
            trail.readings() or [Server(str(address), time.time(), problems=["it has not been read yet"])]
            for address, trail in zip(addresses, trails, strict=True)
        ]

    def machine(self) -> list[Machine]:
        """Empty unless it is watched."""
        if not self._machine:
            return []
        self._machine.fresh.wait()
        return self._machine.readings()

    def stop(self) -> None:
        self._stopped.set()
        with self._lock:
            loop, self._loop, self._servers = self._loop, None, {}
        if loop:
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(_cancel_others(), loop).result(1)
            loop.call_soon_threadsafe(loop.stop)

    def _trail(self, target: str) -> Trail[Any]:
        trail: Trail[Any] = Trail(self._kept)
        for reading in self._earlier(target):
            trail.add(reading)
        return trail

    def _event_loop(self) -> asyncio.AbstractEventLoop:
        if not self._loop:
            loop = self._loop = asyncio.new_event_loop()

            def run() -> None:
                loop.run_forever()
                loop.close()

            threading.Thread(target=run, name="servescope-servers", daemon=True).start()
        return self._loop

    def _rest(self, began: float) -> float:
        return max(self._interval - (time.monotonic() - began), self._interval / 4)

    def _keep(self, target: str, trail: Trail[Any], reading: Server | Machine) -> None:
        trail.add(reading)
        trail.fresh.set()
        self._listener(target, reading)

    async def _poll(self, address: Address, trail: Trail[Server]) -> None:
        # Importing aiohttp would double the time of `servescope gpu`, which needs no client.
        from inspectors.live.servers.reader import ServerReader

        reader = ServerReader(address, self._timeout)
        try:
            while True:
                began = time.monotonic()
                self._keep(str(address), trail, await reader.read())
                await asyncio.sleep(self._rest(began))
        finally:
            await reader.close()

    def _poll_machine(self) -> None:
        assert self._machine
        rest = 0.0
        try:
            while not self._stopped.wait(rest):
                began = time.monotonic()
                self._keep(THIS_MACHINE, self._machine, read_machine(self._timeout))
                rest = self._rest(began)
        finally:
            self._machine.fresh.set()


async def _cancel_others() -> None:
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)
