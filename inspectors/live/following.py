"""Follows a growing log, through rotation by renaming or by truncation."""

import os
import re
import stat
import time
from collections import deque
from pathlib import Path
from typing import IO, NamedTuple

from inspectors.facts.safe_text import shorten
from inspectors.facts.units import KIB, MIB, format_bytes
from inspectors.formats.text import decode

MAX_LINES, MAX_LINE_LENGTH = 400, 1000
FIRST_READ, MAX_READ_BYTES = 32 * KIB, MIB
_REMEMBERED = 256
_POLLS = re.compile(rb'(?m)^.{0,200}"GET /(?:v1/models|(?:prometheus/)?metrics|health|ready|version) HTTP/1.1" 200.*\n')
"""Our own requests and other monitors', which would crowd out all else."""


class FollowedLine(NamedTuple):
    time: float | None
    """When it was seen to arrive. None for what was there before."""
    text: str
    remark: bool = False
    """Our own words, not the log's."""


class Follower:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: tuple[FollowedLine, ...] = ()
        self.problem: str | None = None
        self._kept: deque[FollowedLine] = deque(maxlen=MAX_LINES)
        self._file: IO[bytes] | None = None
        self._last, self._unfinished, self._began = b"", b"", False

    def poll(self) -> None:
        try:
            if self._file:
                self._read(self._file)  # also what was written to it after it was renamed
            self._reopen()
            self.problem = None
        except OSError as error:
            self.problem = (error.strerror or str(error)).lower()
        self._began, self.lines = True, tuple(self._kept)

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None

    def _reopen(self) -> None:
        now = self.path.stat()
        if self._file and os.path.samestat(now, os.fstat(self._file.fileno())):
            return
        if not stat.S_ISREG(now.st_mode):
            raise OSError("it is no longer a plain file")
        if self._file:
            self._start_over("The log was rotated.")
        self.close()
        self._file = self.path.open("rb", buffering=0)
        self._read(self._file)

    def _start_over(self, remark: str) -> None:
        if self._unfinished:
            self._add(b"\n")
        self._last = b""
        self._kept.append(FollowedLine(time.time(), remark, True))

    def _read(self, file: IO[bytes]) -> None:
        # A file that was truncated may have outgrown its old size already, so its content is what tells.
        file.seek(-len(self._last), os.SEEK_CUR)
        if file.read(len(self._last)) != self._last:
            self._start_over("The log was truncated.")
            file.seek(0)
        limit = MAX_READ_BYTES if self._began else FIRST_READ
        skipped = max(os.fstat(file.fileno()).st_size - file.tell() - limit, 0)
        file.seek(skipped, os.SEEK_CUR)
        data = file.read(limit)
        self._last = (data if skipped else self._last + data)[-_REMEMBERED:]
        if skipped:
            self._unfinished, data = b"", data.partition(b"\n")[2]
            if self._began:
                self._kept.append(FollowedLine(time.time(), f"{format_bytes(skipped)} came too fast to show.", True))
        self._add(data)

    def _add(self, data: bytes) -> None:
        *lines, rest = _POLLS.sub(b"", self._unfinished + data.replace(b"\0", b"")).rsplit(b"\n", MAX_LINES + 1)
        self._unfinished, seen = rest[-MAX_READ_BYTES:], time.time() if self._began else None
        for line in lines[-MAX_LINES:]:
            shown = line.rstrip(b"\r").rpartition(b"\r")[2]  # a progress bar's last state
            if text := shorten(decode(shown[: 8 * MAX_LINE_LENGTH]), MAX_LINE_LENGTH).rstrip():
                self._kept.append(FollowedLine(seen, text))
