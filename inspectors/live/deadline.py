"""A deadline for calls that cannot be interrupted."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_stuck: dict[str, threading.Thread] = {}


def within(seconds: float, name: str, call: Callable[[], T]) -> T:
    """The call's result, or TimeoutError. While an overdue call of that name still hangs, no other one is begun."""
    if (earlier := _stuck.pop(name, None)) and earlier.is_alive():
        _stuck[name] = earlier
        raise TimeoutError
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(call())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=run, name="servescope-call", daemon=True)
    thread.start()
    thread.join(seconds)
    if thread.is_alive():
        _stuck[name] = thread
    return result.result(timeout=0)
