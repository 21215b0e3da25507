"""This machine's processes, as far as this user may see them. What cannot be read is None."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TypeVar

import psutil

from inspectors.facts.safe_text import shorten
from inspectors.runtimes.process_names import PYTHON, ServerLaunch, launch_of, program_of

T = TypeVar("T")

_HOST_NAMESPACE = "pid:[4026531836]"
"""The kernel gives the first PID namespace this number on every machine."""
_MAX_LINKS = 40
_MAX_ANCESTORS = 64


def in_pid_namespace() -> bool:
    return _attempt(lambda: str(Path("/proc/self/ns/pid").readlink())) not in (None, _HOST_NAMESPACE)


def _attempt(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except (psutil.Error, OSError, ValueError, OverflowError):
        return None


class ProcessTable:
    """One look at the processes. Each thing is read once, when it is first asked for."""

    def __init__(self) -> None:
        self._seen: dict[int, Process | None] = {}

    def get(self, pid: int) -> "Process | None":
        if pid not in self._seen:
            self._seen[pid] = _attempt(lambda: Process(self, psutil.Process(pid))) if pid > 0 else None
        return self._seen[pid]

    @cached_property
    def everyone(self) -> list["Process"]:
        return [process for pid in _attempt(psutil.pids) or () if (process := self.get(pid))]


class Process:
    def __init__(self, table: ProcessTable, handle: psutil.Process) -> None:
        self.table, self.pid, self._handle = table, handle.pid, handle
        self.folder = Path(f"/proc/{handle.pid}")

    def text(self, name: str) -> str:
        """One of its files in /proc. Empty if that cannot be read."""
        return _attempt(lambda: (self.folder / name).read_text(errors="replace")) or ""

    @cached_property
    def name(self) -> str:
        return _attempt(self._handle.name) or ""

    @cached_property
    def words(self) -> tuple[str, ...]:
        """A title is padded with empty words to the length of the command line that it replaced."""
        words = _attempt(self._handle.cmdline) or []
        while words and not words[-1]:
            words.pop()
        return tuple(words)

    @cached_property
    def launch(self) -> ServerLaunch | None:
        return launch_of(self.words)

    @property
    def label(self) -> str | None:
        """An interpreter is named with its script. Arguments are left out: they may hold secrets."""
        script = PurePosixPath(program_of(self.words)[0]).name if PYTHON.fullmatch(self.name) else ""
        return shorten(f"{self.name} {script}".strip(), 80) or None

    @cached_property
    def started(self) -> float | None:
        return _attempt(self._handle.create_time)

    @cached_property
    def user(self) -> int | None:
        return _attempt(lambda: self._handle.uids().effective) if psutil.POSIX else None

    @cached_property
    def parent(self) -> "Process | None":
        return self.table.get(_attempt(self._handle.ppid) or 0)

    @cached_property
    def lineage(self) -> list["Process"]:
        """Itself, then its ancestors."""
        found = [self]
        while (parent := found[-1].parent) and parent not in found and len(found) < _MAX_ANCESTORS:
            found.append(parent)
        return found

    @property
    def is_init(self) -> bool:
        """Whether it is pid 1, of the machine or of its container."""
        return self.pid == 1 or re.search(r"^NSpid:.*\s1$", self.text("status"), re.MULTILINE) is not None

    @cached_property
    def container(self) -> str | None:
        """Docker, containerd, CRI-O and Podman all put its id in the control group's name."""
        ids = re.findall(r"(?<!conmon-)\b([0-9a-f]{12})[0-9a-f]{52}\b", self.text("cgroup"))
        return ids[-1] if ids else None

    @cached_property
    def environment(self) -> dict[str, str] | None:
        return _attempt(self._handle.environ)

    @cached_property
    def open_files(self) -> set[str] | None:
        """Paths, and such names as `socket:[123]`."""
        entries = _attempt(lambda: list((self.folder / "fd").iterdir()))
        names = {str(name) for entry in entries or () if (name := _attempt(entry.readlink))}
        return names or None

    @property
    def uses_nvidia(self) -> bool:
        """Whether it has the driver's library or device open."""
        if re.search(r"/(?:libcuda\.so|libnvidia-|dev/nvidia)", self.text("maps")):
            return True
        return any(name.startswith(("/dev/nvidia", "/dev/dxg")) for name in self.open_files or ())

    @cached_property
    def root(self) -> Path | None:
        """Where its `/` is. Another user's is closed to us, but is our own if it has the same mounts."""
        if os.path.isdir(self.folder / "root"):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            return self.folder / "root"
        ours = _attempt(lambda: Path("/proc/self/mountinfo").read_text(errors="replace")) or ""
        return Path("/") if self.text("mountinfo") == ours else None

    def absolute(self, path: str) -> str | None:
        """A path of its own, from its `/`. None for a relative one if its working folder is closed to us."""
        if path.startswith("/"):
            return path
        folder = _attempt(self._handle.cwd)
        return f"{folder.rstrip('/')}/{path}" if folder else None

    def locate(self, path: str) -> Path | None:
        """Where we find the file that it knows by that path. Links are followed within its root."""
        if not self.root or not (whole := self.absolute(path)):
            return None
        walked: list[str] = []
        pending, links = whole.split("/")[::-1], 0
        while pending and links <= _MAX_LINKS:
            part = pending.pop()
            if part in ("", "."):
                continue
            if part == "..":
                walked = walked[:-1]
            elif target := _attempt(self.root.joinpath(*walked, part).readlink):
                links += 1
                if target.is_absolute():
                    walked = []
                pending += str(target).split("/")[::-1]
            else:
                walked.append(part)
        found = self.root.joinpath(*walked)
        return found if links <= _MAX_LINKS and _attempt(found.exists) else None

    def read(self, path: str, max_bytes: int) -> bytes | None:
        """One of its files, if that is a regular one and no larger."""
        with suppress(OSError):
            if (found := self.locate(path)) and stat.S_ISREG(found.stat().st_mode):
                with found.open("rb") as file:
                    return file.read(max_bytes) if os.fstat(file.fileno()).st_size <= max_bytes else None
        return None

    def setting(self, flags: str) -> str | None:
        """A server's flag, or else the entry of that name at the top level of its options file."""
        if not self.launch:
            return None
        return self.launch.value(flags) or next((self._options[n] for n in flags.split() if n in self._options), None)

    @cached_property
    def _options(self) -> dict[str, str]:
        path = self.launch and self.launch.value(self.launch.names.options_flags)
        text = (self.read(path, 100_000) or b"").decode(errors="replace") if path else ""
        entries = re.findall(r"""^([\w-]+):[ \t]+["']?([^\s"'#]+)""", text, re.MULTILINE)
        return {name.replace("-", "_"): value for name, value in entries}

    def descendants(self) -> Iterator["Process"]:
        return (other for other in self.table.everyone if self in other.lineage[1:])
