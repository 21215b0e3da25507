"""What is asked of one GPU. Each step gives some fields of `Gpu`, and one that fails blanks those alone."""

import re
from collections.abc import Callable
from typing import Any

import psutil
import pynvml

from inspectors.facts.live.readings import GpuFault, GpuProcess, throttling

Fields = dict[str, Any]
"""Under a `GpuFault`, whether the GPU has it."""

# The binding raises the second one, which is no NVMLError, when an old driver lacks a function.
ERRORS = (pynvml.NVMLError, pynvml.NVMLLibraryMismatchError, UnicodeDecodeError)
GPU_ERRORS = (pynvml.NVMLError_GpuIsLost, pynvml.NVMLError_ResetRequired)
"""These tell of the whole GPU, whichever call meets them."""

_INTEGRATED = re.compile(r"\b(?:GB10|Thor|Orin|Xavier|Tegra|Jetson|nvgpu)\b")


def query(names: str, *arguments: object) -> Any:
    """The answer of the first `nvmlDeviceGet...` call that the binding and the driver have. `GPU_ERRORS` is raised."""
    for name in names.split():
        if call := getattr(pynvml, f"nvmlDeviceGet{name}", None):
            try:
                return call(*arguments)
            except GPU_ERRORS:
                raise
            except ERRORS:
                continue
    return None


def _memory(handle: object) -> Fields:
    try:
        memory = query("MemoryInfo", handle, pynvml.nvmlMemory_v2) or pynvml.nvmlDeviceGetMemoryInfo(handle)
    except GPU_ERRORS:
        raise
    except ERRORS as error:
        return {"no_memory": f"NVML gives no memory figures: {error}."}
    if not memory.total:
        return {"no_memory": "NVML gives no memory figures: it reports a total of 0."}
    # nvml.h says of the second version both that `used` includes what is reserved and that it does not. The sum tells.
    reserved = getattr(memory, "reserved", None)
    return {
        **{f"{part}_bytes": getattr(memory, part) for part in ("total", "used", "free")},
        "reserved_bytes": None if reserved and memory.used + memory.free == memory.total else reserved,
    }


def is_integrated(name: str | None) -> bool:
    """By its name. That NVML has no memory figures for a GPU does not prove it."""
    return _INTEGRATED.search(name or "") is not None


def system_memory() -> Fields:
    """The page cache counts as free, since it gives way."""
    memory = psutil.virtual_memory()
    sizes = {"total_bytes": memory.total, "used_bytes": memory.total - memory.available, "free_bytes": memory.available}
    return sizes | {"reserved_bytes": None, "unified": True}


def _processes(handle: object) -> Fields:
    """Largest first. A process that computes and draws is listed twice by NVML, and once here."""
    # The first 535 drivers fill version 3 with longer records than the binding reads. The detail list ended that.
    versions = (3, 2) if hasattr(pynvml.nvmlLib, "nvmlDeviceGetRunningProcessDetailList") else (2, 3)
    compute, *others = (
        query(" ".join(f"{kind}RunningProcesses_v{version}" for version in versions), handle)
        for kind in ("Compute", "Graphics", "MPSCompute")
    )
    if compute is None:
        return {"no_processes": "NVML does not list this GPU's processes."}
    used: dict[int, int | None] = {}
    for process in (process for listed in (compute, *others) for process in listed or ()):
        if used.get(process.pid) is None:
            used[process.pid] = process.usedGpuMemory
    return {"processes": _largest_first([GpuProcess(pid, None, size) for pid, size in used.items()])}


def _largest_first(processes: list[GpuProcess]) -> tuple[GpuProcess, ...]:
    return tuple(sorted(processes, key=lambda process: -(process.used_bytes or 0)))


def _slices(handle: object) -> Fields:
    """One for each GPU instance: its compute instances share its memory. These calls need no privileges."""
    mode = query("MigMode", handle)
    if not mode or mode[0] != pynvml.NVML_DEVICE_MIG_ENABLE:
        return {}
    slices: dict[int, Fields] = {}
    for number in range(query("MaxMigDeviceCount", handle) or 0):
        part = query("MigDeviceHandleByIndex", handle, number)
        if part is None or (instance := query("GpuInstanceId", part)) is None:
            continue
        if instance in slices:
            listed = {
                each.pid: each
                for fields in (slices[instance], _processes(part))
                for each in fields.get("processes", ())
            }
            slices[instance]["processes"] = _largest_first(list(listed.values()))
            continue
        profile = re.search(r"\d+g\.\d+gb\S*", query("Name", part) or "")
        name = f"{instance}: {profile[0]}" if profile else str(instance)
        slices[instance] = {"slice": name} | _memory(part) | _processes(part)
    return {"slices": [slices[instance] for instance in sorted(slices)]}


def _utilization(handle: object) -> Fields:
    rates = query("UtilizationRates", handle)
    return {"utilization": rates.gpu / 100 if rates and rates.gpu <= 100 else None}


def _temperature(handle: object) -> Fields:
    return {"temperature_c": query("Temperature TemperatureV", handle, pynvml.NVML_TEMPERATURE_GPU)}


def _watts(field: str, calls: str) -> Callable[[object], Fields]:
    return lambda handle: {field: None if (milliwatts := query(calls, handle)) is None else milliwatts / 1000}


def _throttling(handle: object) -> Fields:
    bits = query("CurrentClocksEventReasons CurrentClocksThrottleReasons", handle)
    return {"throttled": None if bits is None else throttling(bits)}


def _ecc(handle: object) -> Fields:
    kinds = {
        "ecc_corrected": pynvml.NVML_MEMORY_ERROR_TYPE_CORRECTED,
        "ecc_uncorrected": pynvml.NVML_MEMORY_ERROR_TYPE_UNCORRECTED,
    }
    return {field: query("TotalEccErrors", handle, kind, pynvml.NVML_VOLATILE_ECC) for field, kind in kinds.items()}


def _repairs(handle: object) -> Fields:
    """From Ampere on a GPU remaps damaged rows, and before that it retires pages."""
    if rows := query("RemappedRows", handle):
        _, _, pending, failed = rows
        return {GpuFault.REPAIR_PENDING: pending, GpuFault.REMAP_FAILED: failed}
    return {GpuFault.REPAIR_PENDING: query("RetiredPagesPendingStatus", handle)}


STATIC: dict[str, Callable[[object], Fields]] = {
    "name": lambda handle: {"name": query("Name", handle)},
    "UUID": lambda handle: {"uuid": query("UUID", handle)},
}
CHANGING: dict[str, Callable[[object], Fields]] = {
    "memory": _memory,
    "processes": _processes,
    "MIG slices": _slices,
    "utilisation": _utilization,
    "temperature": _temperature,
    "power": _watts("power_w", "PowerUsage"),
    "power limit": _watts("power_limit_w", "EnforcedPowerLimit PowerManagementLimit"),
    "throttling": _throttling,
    "ECC errors": _ecc,
    "memory repairs": _repairs,
}
"""By what a message calls them, the most important first."""
