"""The history's interface. No method raises: what goes wrong becomes `problem`."""

import errno
import math
import os
import secrets
import socket
import sqlite3
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from inspectors.facts.live.readings import Episode
from inspectors.live.history import tables
from inspectors.live.history.database import Database, Work, is_damage
from inspectors.live.history.packing import SAMPLE_LIFE, Packer, Reading
from inspectors.live.history.schema import ForeignDatabase

T = TypeVar("T")

BACKLOG_BYTES = 16 * 2**20
"""What waits in memory while nothing can be written. Past it, the oldest is dropped."""
_ROW_BYTES = 1000
"""About what a waiting row takes besides its body."""
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_TRUNCATE")


def default_path() -> Path:
    chosen = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not chosen.is_absolute():
        home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for a user who has no home)
        chosen = {
            "darwin": home / "Library" / "Application Support",
            "win32": Path(os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local"),
        }.get(sys.platform, home / ".local" / "state")
    # A home folder may be shared over NFS, and SQLite cannot lock a file against another machine.
    return chosen / "servescope" / f"history-{socket.gethostname().partition('.')[0]}.sqlite3"


class History:
    """May be used from several threads, and by several processes on one file."""

    def __init__(self, path: Path | str, keep_days: float = 14.0, max_bytes: int = 2**30) -> None:
        self.path = Path(os.path.realpath(path))
        self.keep_days, self.max_bytes = keep_days, max_bytes
        self._database, self._packer = Database(self.path), Packer()
        self._writer = secrets.randbits(31)
        self._lock = threading.Lock()
        self._backlog: deque[tuple[int, Work[None]]] = deque()
        self._backlog_bytes = 0
        self._failure: str | None = None
        self._closed = False
        self._write(0, lambda db: None)

    @property
    def problem(self) -> str | None:
        """A sentence for the user: why nothing is being saved now, or else that a damaged file was set aside."""
        if self._failure or not self._database.set_aside:
            return self._failure
        return (
            f"The history file was damaged and is set aside as {self._database.set_aside[-1]}; "
            "a new, empty one was started."
        )

    def add(self, rows: Sequence[tuple[str, Reading]]) -> None:
        """Targets' names and their readings, in one transaction."""
        packed = []
        for target, reading in rows:
            with suppress(TypeError, ValueError, OverflowError, AttributeError):
                if math.isfinite(reading.time):
                    packed.append(self._packer.pack(_storable(target), reading))
        if packed:
            size = sum(len(row.body) + _ROW_BYTES for row in packed)
            self._write(size, lambda db: tables.add(db, self._writer, packed))

    def note(self, target: str, episodes: Sequence[Episode]) -> None:
        """The findings that hold now. Each extends its stored episode if that ended under 30 s ago, or starts one."""
        held = [
            Episode(_storable(rule), _storable(key), _storable(severity), _storable(title), began, ended)
            for rule, key, severity, title, began, ended in episodes
            if math.isfinite(began) and math.isfinite(ended)
        ]
        if held:
            self._write(len(held) * _ROW_BYTES, lambda db: tables.note(db, _storable(target), held))

    def readings(self, target: str, start: float, end: float, limit: int = 600) -> list[Reading]:
        """Oldest first. Of more than `limit`: the last, those at a change of status, and others evenly in time."""
        return self._read(lambda db: tables.readings(db, _storable(target), start, end, limit))

    def episodes(self, target: str, start: float, end: float) -> list[Episode]:
        """Those that overlap the span, by when they began."""
        return self._read(lambda db: tables.episodes(db, _storable(target), start, end))

    def targets(self) -> list[tuple[str, float, float]]:
        """Each name, with the times of its first and last readings."""
        return self._read(tables.targets)

    def tidy(self, now: float) -> None:
        """Applies retention, thinning and the size limit, in short transactions between which others may write."""
        self._packer.forget(now - SAMPLE_LIFE)

        def delete() -> bool:
            return self._database.write(lambda db: tables.delete_some(db, now, self.keep_days * 86400, self.max_bytes))

        for step in (delete, self._database.shrink):
            while True:
                with self._lock:
                    try:
                        if self._closed or not step():
                            break
                    except Exception as error:
                        self._failure = self._explain(error)
                        return
                time.sleep(0.01)

    def close(self) -> None:
        with self._lock:
            self._flush()
            self._closed = True
            self._backlog.clear()
            with suppress(sqlite3.Error):
                self._database.close()

    def _read(self, work: Work[list[T]]) -> list[T]:
        with self._lock:
            try:
                return [] if self._closed else self._database.read(work)
            except Exception as error:
                self._failure = self._failure or self._explain(error)
                return []

    def _write(self, size: int, work: Work[None]) -> None:
        with self._lock:
            if self._closed:
                return
            self._backlog.append((size, work))
            self._backlog_bytes += size
            self._flush()
            while self._backlog_bytes > BACKLOG_BYTES:
                self._backlog_bytes -= self._backlog.popleft()[0]

    def _flush(self) -> None:
        while self._backlog:
            try:
                self._database.write(self._backlog[0][1])
                self._failure = None
            except (sqlite3.OperationalError, OSError) as error:  # It may pass, so the rows wait.
                self._failure = self._explain(error)
                if _is_full(error):
                    self._database.checkpoint()
                return
            except Exception as error:
                self._failure = self._explain(error)
            self._backlog_bytes -= self._backlog.popleft()[0]

    def _explain(self, error: Exception) -> str:
        name = getattr(error, "sqlite_errorname", "")
        if isinstance(error, ForeignDatabase):
            return f"No history is kept: {self.path} {error}, and is left as it is."
        if _is_full(error):
            return f"History is not being saved: the disk of {self.path.parent} is full. It resumes when there is room."
        if isinstance(error, TimeoutError) or name.startswith("SQLITE_BUSY"):
            return (
                f"History is not being saved: another process holds {self.path}. It resumes when the file is released."
            )
        if isinstance(error, OSError) or name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
            reason = getattr(error, "strerror", None) or error
            return f"History is not being saved: {self.path} or its folder is not writable ({reason})."
        if is_damage(error):
            return f"History is not being saved: {self.path} is damaged again. Check its disk."
        return f"History is not being saved to {self.path}: {error}."


def _is_full(error: Exception) -> bool:
    no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return no_room or getattr(error, "sqlite_errorname", "") in _NO_ROOM


def _storable(text: str) -> str:
    """SQLite takes no lone surrogate, which a name from a command line or a reply may hold."""
    return str(text).encode(errors="backslashreplace").decode()
