"""One GPU from reading to reading: what is known of it for good, and which calls to it still hang."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

import pynvml

from inspectors.facts.live.readings import WITHHELD, Gpu, GpuFault, Link
from inspectors.facts.units import GIB, listed
from inspectors.live.gpus.fields import CHANGING, ERRORS, STATIC, Fields, is_integrated, system_memory
from inspectors.live.gpus.links import Wiring, read_wiring

MAX_THREADS = 4
"""For one GPU. A call that hangs cannot be interrupted, and keeps its thread."""
WIRING_LIFE = 300.0
HANG_ADVICE = "If nvidia-smi hangs too, check dmesg for Xid."

_HANDLE = "handle"
_BROKEN = (pynvml.NVMLError_Unknown, pynvml.NVMLError_IrqIssue, pynvml.NVMLError_InsufficientPower)
"""Reasons for giving no handle. The other usual one, no permission, is how a job is kept from another's GPUs."""
_MAX_IDLE_BYTES = 2 * GIB
"""Of used memory, where that counts the driver's share."""
_FIELDS = {field.name for field in fields(Gpu)}
_BOARD_FIELDS = (
    "uuid",
    "name",
    "temperature_c",
    "power_w",
    "power_limit_w",
    "throttled",
    "ecc_corrected",
    "ecc_uncorrected",
    "faults",
)


class Device:
    """Its steps run in a thread of their own. Another takes over those that a hanging call holds up."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.handle: Any = None
        self.wiring: Wiring | None = None
        self._wired: tuple[float, set[int]] = (0.0, set())
        self._static: Fields = {}
        self._changed = threading.Condition()
        self._threads = 0
        self._running: dict[str, Fields] = {}
        """The steps under way, each with the reading that it belongs to."""
        self._pending: deque[tuple[str, Callable[[Any], Fields]]] = deque()
        self._read: Fields = {}

    @property
    def hangs(self) -> bool:
        return bool(self._running)

    def begin(self) -> None:
        """Starts a reading. Steps that still hang from an earlier one are left out."""
        steps = {name: step for name, step in STATIC.items() if self._static.get(name.lower()) is None} | CHANGING
        with self._changed:
            self._read = {}
            self._pending.clear()
        self._queue({_HANDLE: self._open} | steps)

    def begin_wiring(self, peers: Mapping[int, object]) -> None:
        def step(handle: object) -> Fields:
            self.wiring, self._wired = read_wiring(handle, peers), (time.monotonic() + WIRING_LIFE, set(peers))
            return {}

        until, known = self._wired
        if peers and self.answers and (time.monotonic() > until or not known.issuperset(peers)):
            self._queue({"links": step})

    @property
    def answers(self) -> bool:
        return self.handle is not None and not self._pending and "status" not in self._read

    def _queue(self, steps: Mapping[str, Callable[[Any], Fields]]) -> None:
        with self._changed:
            self._pending.extend((name, step) for name, step in steps.items() if name not in self._running)
            self.start_worker()

    def start_worker(self) -> None:
        with self._changed:
            if self._pending and self._threads < MAX_THREADS and _HANDLE not in self._running:
                threading.Thread(target=self._work, name="servescope-nvml", daemon=True).start()
                self._threads += 1

    def wait(self, until: float) -> None:
        def is_over() -> bool:
            """It is done, or all that could still do it hangs from an earlier reading."""
            stale = sum(read is not self._read for read in self._running.values())
            return self._threads == stale or (not self._pending and stale == len(self._running))

        with self._changed:
            self._changed.wait_for(is_over, until - time.monotonic())

    def _open(self, _: object) -> Fields:
        try:
            self.handle = pynvml.nvmlDeviceGetHandleByIndex(self.index)
        except pynvml.NVMLError_GpuIsLost:
            raise
        except pynvml.NVMLError_NoPermission:
            return {"status": "failed", "message": WITHHELD}
        except ERRORS as error:
            return {
                "status": "failed",
                "message": f"NVML refused this GPU: {error}",
                GpuFault.NO_HANDLE: isinstance(error, _BROKEN),
                GpuFault.NEEDS_RESET: isinstance(error, pynvml.NVMLError_ResetRequired),
            }
        return {}

    def _work(self) -> None:
        while True:
            with self._changed:
                if not self._pending:
                    self._threads -= 1
                    self._changed.notify_all()
                    return
                name, step = self._pending.popleft()
                self._running[name] = read = self._read
            kept = read
            try:
                found = step(self.handle)
                kept = self._static if name in STATIC else read
            except pynvml.NVMLError_GpuIsLost:
                found = {"status": "lost", "message": "NVML: GPU is lost"}
            except pynvml.NVMLError_ResetRequired:  # Its memory and processes may still be read.
                found = {GpuFault.NEEDS_RESET: True}
            except Exception:  # Whatever the binding raises costs this step alone.
                found = {}
            with self._changed:
                del self._running[name]
                kept.update(found)
                if "status" in found and read is self._read:
                    self._pending.clear()

    def finish(self, links: tuple[Link, ...]) -> list[Gpu]:
        """What has been read by now: the GPU, or its slices."""
        with self._changed:
            read, hanging, unasked = self._static | self._read, sorted(self._running), bool(self._pending)
            is_silent = not self._read and bool(hanging)
            self._pending.clear()
        read["faults"] = tuple(fault.value for fault in GpuFault if read.get(fault))
        if "status" in read:
            known = {name: read[name] for name in ("status", "uuid", "name", "message", "faults") if name in read}
            return [Gpu(self.index, **known)]
        if is_silent:
            message = f"NVML does not answer for this GPU. {HANG_ADVICE}"
            return [Gpu(self.index, "failed", read.get("uuid"), read.get("name"), message=message)]
        notes = []
        if hanging:
            rest = ", and the rest was not asked" if unasked else ""
            notes.append(f"NVML does not answer about this GPU's {listed(hanging)}{rest}. {HANG_ADVICE}")
        if is_integrated(read.get("name")):
            read |= system_memory()
        if read.get("slices") == []:
            notes.append("It is in MIG mode, and has no slice that Servescope may see.")
        board = {name: read.get(name) for name in _BOARD_FIELDS}
        return [
            self._gpu(part | {"links": links}, notes)
            for part in [board | each for each in read.get("slices", ())] or [read]
        ]

    def _gpu(self, read: Fields, notes: list[str]) -> Gpu:
        has_memory = read.get("total_bytes") is not None
        notes = [*notes, "" if has_memory else read.get("no_memory", ""), read.get("no_processes", "")]
        if any(process.used_bytes is None for process in read.get("processes", ())):
            notes.append("The driver gives no memory per process, as under WSL and Windows.")
        if read.get("processes") == () and not read.get("unified") and (read.get("used_bytes") or 0) > _MAX_IDLE_BYTES:
            notes.append("NVML lists no process for its used memory, as can happen in a container and under WSL.")
        known = {name: value for name, value in read.items() if name in _FIELDS}
        return Gpu(
            self.index, "ok" if has_memory else "partial", message=" ".join(filter(None, notes)) or None, **known
        )
