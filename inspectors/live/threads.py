"""Blocking work, away from the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def in_thread(call: Callable[[], T]) -> T:
    """Not in the loop's pool, where calls that hang would hold up other servers' calls, and the program's exit."""
    result: Future[T] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(call())
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=run, name="servescope-call", daemon=True).start()
    return await asyncio.wrap_future(result)


async def in_thread_if(slow: bool, call: Callable[[], T]) -> T:
    return await in_thread(call) if slow else call()
