"""Keeps a reading fresh while someone is looking. All browser tabs share one poller for each target."""

import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

INTERVAL = 2.0
KEPT = 300
"""Readings kept for the charts: ten minutes."""
IDLE = 120.0
"""Seconds without a reader after which polling stops."""


class Poller(Generic[T]):
    def __init__(self, read: Callable[[], T], interval: float = INTERVAL, idle: float = IDLE) -> None:
        self._read, self._interval, self._idle = read, interval, idle
        self._history: deque[T] = deque(maxlen=KEPT)
        self._changed = threading.Condition()
        self._wanted = 0.0
        self._running = False

    def start(self) -> None:
        with self._changed:
            self._wanted = time.monotonic()
            if not self._running:
                self._running = True
                self._history.clear()
                threading.Thread(target=self._poll, name="servescope-poller", daemon=True).start()

    def history(self) -> list[T]:
        """Oldest first. Only the first call after a pause waits for the target."""
        with self._changed:
            self.start()
            self._changed.wait_for(lambda: self._history or not self._running)
            return list(self._history)

    def _poll(self) -> None:
        try:
            while time.monotonic() - self._wanted < self._idle:
                began, reading = time.monotonic(), self._read()
                with self._changed:
                    self._history.append(reading)
                    self._changed.notify_all()
                time.sleep(max(self._interval - (time.monotonic() - began), self._interval / 4))
        finally:
            with self._changed:
                self._running = False
                self._changed.notify_all()
