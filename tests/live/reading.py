"""Takes one reading of a server, without a watcher."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from inspectors.live import DEFAULT_TIMEOUT
from inspectors.live.servers.reader import ServerReader


def read_server(address, timeout=DEFAULT_TIMEOUT):
    async def once():
        reader = ServerReader(address, timeout)
        try:
            return await reader.read()
        finally:
            await reader.close()

    with ThreadPoolExecutor(1) as thread:  # the caller's thread may be running a loop
        return thread.submit(lambda: asyncio.run(once())).result()
