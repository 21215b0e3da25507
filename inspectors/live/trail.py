"""The readings of one target that are kept in memory."""

import threading
from collections import deque
from typing import Generic, TypeVar, cast

from inspectors.facts.live.readings import Machine, Server

T = TypeVar("T", bound=Server | Machine)

KEPT_SECONDS = 600.0
SPARSE_GAP, MAX_SPARSE = 60.0, 360
"""Memory that grows slowly shows only over hours, so one reading of the GPUs is kept for each earlier minute."""


class Trail(Generic[T]):
    def __init__(self, seconds: float = KEPT_SECONDS) -> None:
        self.fresh = threading.Event()
        """Set once the target itself has been asked."""
        self._seconds, self._lock = seconds, threading.Lock()
        self._recent: deque[T] = deque()
        self._sparse: deque[T] = deque(maxlen=MAX_SPARSE)
        self._last_answer: T | None = None

    def add(self, reading: T) -> None:
        with self._lock:
            if self._recent and reading.time < self._recent[-1].time - 1:  # the clock was set back
                self._recent.clear()
                self._sparse.clear()
                self._last_answer = None
            self._recent.append(reading)
            while self._recent[0].time < reading.time - self._seconds:
                self._retire(self._recent.popleft())

    def _retire(self, reading: T) -> None:
        if not (reading.runtime if isinstance(reading, Server) else cast("Machine", reading).gpus):
            return
        before, self._last_answer = self._last_answer, reading
        if not before or (self._sparse and before.time - self._sparse[-1].time < SPARSE_GAP):
            return
        if not isinstance(before, Server):
            self._sparse.append(before)
        elif before.machine:
            self._sparse.append(cast("T", Server(before.address, before.time, machine=before.machine)))

    def readings(self) -> list[T]:
        """Oldest first. The last answer stays, however long the target has been silent."""
        with self._lock:
            return [*self._sparse, *([self._last_answer] if self._last_answer else []), *self._recent]
