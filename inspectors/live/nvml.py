"""This machine's GPUs, through NVML. It never creates a CUDA context, so it takes no GPU memory."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import pynvml

from inspectors.facts.readings import DriverState, Gpu, GpuProcess, Machine
from inspectors.facts.safe_text import shorten
from inspectors.live import DEFAULT_TIMEOUT
from inspectors.live.deadline import within

# The binding raises the second one, which is no NVMLError, when an old driver lacks a function.
_ERRORS = (pynvml.NVMLError, pynvml.NVMLLibraryMismatchError)

NO_DRIVER = (
    "No NVIDIA driver is available here. To see GPUs, run Servescope on the GPU host; "
    "in a container, add --gpus all and --pid=host."
)


def read_machine(timeout: float = DEFAULT_TIMEOUT) -> Machine:
    try:
        return within(timeout, "nvml", _read)
    except TimeoutError:
        message = (
            f"The NVIDIA driver did not answer within {timeout:g} s. If nvidia-smi hangs too, check dmesg for Xid."
        )
        return Machine(time.time(), DriverState.FAILED, message)


def _read() -> Machine:
    try:
        pynvml.nvmlInit()
    except (pynvml.NVMLError_LibraryNotFound, pynvml.NVMLError_DriverNotLoaded):
        return Machine(time.time(), DriverState.ABSENT, NO_DRIVER)
    except pynvml.NVMLError_LibRmVersionMismatch:
        return Machine(time.time(), DriverState.MISMATCH, "NVML: Driver/library version mismatch")
    except _ERRORS as error:
        return Machine(time.time(), DriverState.FAILED, f"NVML did not start: {error}")
    try:
        gpus = tuple(_read_gpu(index) for index in range(pynvml.nvmlDeviceGetCount()))
        message = None if gpus else "The driver sees no GPU. In a container, add --gpus all."
        return Machine(time.time(), DriverState.OK, message, _query(pynvml.nvmlSystemGetDriverVersion), gpus)
    except _ERRORS as error:
        return Machine(time.time(), DriverState.FAILED, f"NVML could not list the GPUs: {error}")
    finally:
        _query(pynvml.nvmlShutdown)


def _query(call: Callable[..., Any], *arguments: object) -> Any:
    """A query that fails blanks its own field and nothing else."""
    try:
        return call(*arguments)
    except (*_ERRORS, UnicodeDecodeError):
        return None


def _read_gpu(index: int) -> Gpu:
    handle = memory = message = None
    try:
        handle = pynvml.nvmlDeviceGetHandleByIndex(index)
        memory = _query(pynvml.nvmlDeviceGetMemoryInfo, handle, pynvml.nvmlMemory_v2)
        memory = memory or pynvml.nvmlDeviceGetMemoryInfo(handle)
    except pynvml.NVMLError_GpuIsLost:
        return Gpu(index, "lost", message="NVML: GPU is lost")
    except _ERRORS as error:
        if handle is None:
            return Gpu(index, "failed", message=f"NVML refused this GPU: {error}")
        message = f"NVML gives no memory figures: {error}."
        if isinstance(error, pynvml.NVMLError_NotSupported):
            message += " GPUs that share the system's memory (Jetson, GB10) answer this way."

    processes = _processes(handle)
    if processes is None:
        message = message or "NVML does not list this GPU's processes."
    elif any(process.used_bytes is None for process in processes):
        message = message or "The driver gives no memory per process, as under WSL and Windows."
    rates = _query(pynvml.nvmlDeviceGetUtilizationRates, handle)
    return Gpu(
        index=index,
        status="ok" if memory else "partial",
        uuid=_query(pynvml.nvmlDeviceGetUUID, handle),
        name=_query(pynvml.nvmlDeviceGetName, handle),
        total_bytes=memory and memory.total,
        used_bytes=memory and memory.used,
        free_bytes=memory and memory.free,
        reserved_bytes=getattr(memory, "reserved", None),
        utilization=rates and rates.gpu / 100,
        temperature_c=_query(pynvml.nvmlDeviceGetTemperature, handle, pynvml.NVML_TEMPERATURE_GPU),
        processes=processes or (),
        message=message,
    )


def _processes(handle: object) -> tuple[GpuProcess, ...] | None:
    """Largest first. A process that computes and draws is listed twice by NVML, and once here."""
    lists = []
    for kind in ("Compute", "Graphics"):
        newest, older = (getattr(pynvml, f"nvmlDeviceGet{kind}RunningProcesses_v{version}") for version in (3, 2))
        found = _query(newest, handle)
        lists.append(_query(older, handle) if found is None else found)
    if lists[0] is None:
        return None
    used = {process.pid: process.usedGpuMemory for found in reversed(lists) for process in found or ()}
    processes = (GpuProcess(pid, _process_name(pid), size) for pid, size in used.items())
    return tuple(sorted(processes, key=lambda process: -(process.used_bytes or 0)))


def _process_name(pid: int) -> str | None:
    """None for a process outside this container. An interpreter is named with its script; arguments are left out."""
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        name = process.name()
        with suppress(psutil.Error, OSError):
            words = process.cmdline()[1:3] if name.startswith("python") else []
            if words[:1] == ["-m"] or (words and not words[0].startswith("-")):
                name += " " + Path(words[-1] if words[0] == "-m" else words[0]).name
        return shorten(name, 80)
    return None
