"""GPUs as a DCGM exporter or Triton's metrics page reports them."""

from collections.abc import Mapping

from inspectors.facts.live.readings import DriverState, Gpu, GpuFault, Machine, throttling
from inspectors.facts.safe_text import shorten
from inspectors.facts.units import MIB
from inspectors.formats.limits import capped
from inspectors.formats.metrics import Sample

MAX_GPUS = 256

DCGM_SERIES = {
    "DCGM_FI_DEV_FB_TOTAL": ("total_bytes", MIB),
    "DCGM_FI_DEV_FB_USED": ("used_bytes", MIB),
    "DCGM_FI_DEV_FB_FREE": ("free_bytes", MIB),
    "DCGM_FI_DEV_FB_RESERVED": ("reserved_bytes", MIB),
    "DCGM_FI_DEV_GPU_UTIL": ("utilization", 0.01),
    "DCGM_FI_PROF_GR_ENGINE_ACTIVE": ("engine_active", 1),  # all that a MIG slice has for utilisation
    "DCGM_FI_DEV_GPU_TEMP": ("temperature_c", 1),
    "DCGM_FI_DEV_POWER_USAGE": ("power_w", 1),
    "DCGM_FI_DEV_ENFORCED_POWER_LIMIT": ("enforced_w", 1),  # the lowest of all limits, the one that was set among them
    "DCGM_FI_DEV_POWER_MGMT_LIMIT": ("power_limit_w", 1),
    "DCGM_FI_DEV_CLOCKS_EVENT_REASONS": ("throttled", 1),
    "DCGM_FI_DEV_CLOCK_THROTTLE_REASONS": ("throttled", 1),
    "DCGM_FI_DEV_ECC_SBE_VOL_TOTAL": ("ecc_corrected", 1),
    "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL": ("ecc_uncorrected", 1),
    "DCGM_FI_DEV_ROW_REMAP_FAILURE": (GpuFault.REMAP_FAILED, 1),
    "DCGM_FI_DEV_ROW_REMAP_PENDING": (GpuFault.REPAIR_PENDING, 1),
    "DCGM_FI_DEV_RETIRED_PENDING": (GpuFault.REPAIR_PENDING, 1),
}
"""Each with the figure that it gives, and the factor to that figure's unit."""
TRITON_SERIES = {
    "nv_gpu_memory_total_bytes": ("total_bytes", 1),
    "nv_gpu_memory_used_bytes": ("used_bytes", 1),
    "nv_gpu_utilization": ("utilization", 1),
    "nv_gpu_power_usage": ("power_w", 1),
    "nv_gpu_power_limit": ("power_limit_w", 1),
}
DCGM_NAMES, TRITON_NAMES = frozenset(DCGM_SERIES), frozenset(TRITON_SERIES)
DCGM_BLANK = 0x7FFFFFF0
"""From here up, DCGM's values stand for "blank", "not found", "not supported" or "not permitted"."""

_OF_THE_BOARD = (
    *("temperature_c", "power_w", "power_limit_w", "enforced_w", "throttled", "ecc_corrected", "ecc_uncorrected"),
    *GpuFault,
)
_SERIES: dict[str, tuple[str, float]] = {**DCGM_SERIES, **TRITON_SERIES}


def machine_from_samples(address: str, time: float, samples: list[Sample]) -> Machine | None:
    figures: dict[tuple[str, str], dict[str, float]] = {}
    labelled: dict[tuple[str, str], dict[str, str]] = {}
    for name, labels, value in samples:
        if name not in _SERIES or not (uuid := labels.get("UUID") or labels.get("uuid") or labels.get("gpu_uuid")):
            continue
        key = uuid, labels.get("GPU_I_ID", "")
        labelled.setdefault(key, labels)
        found = figures.setdefault(key, {})
        if name in TRITON_NAMES or value < DCGM_BLANK:
            figure, factor = _SERIES[name]
            found.setdefault(figure, value * factor)  # a GPU that pods share is listed once for each
    if not figures:
        return None
    sliced = {uuid for uuid, instance in figures if instance}
    keys = sorted((key for key in figures if key[1] or key[0] not in sliced), key=lambda key: (key[0], key[1].zfill(4)))
    gpus = []
    for position, key in enumerate(capped(keys, MAX_GPUS, "GPUs")):
        board = {name: value for name, value in figures.get((key[0], ""), {}).items() if name in _OF_THE_BOARD}
        gpus.append(_gpu(position, key[0], labelled[key], board | figures[key]))
    labels = labelled[keys[0]]
    return Machine(
        time,
        DriverState.OK,
        driver_version=_text(labels, "DCGM_FI_DRIVER_VERSION"),
        gpus=tuple(sorted(gpus, key=lambda gpu: gpu.index)),
        source=address,
        host=_text(labels, "Hostname") or _text(labels, "hostname"),
    )


def _text(labels: Mapping[str, str], name: str) -> str | None:
    return shorten(labels.get(name, ""), 100) or None


def _gpu(position: int, uuid: str, labels: Mapping[str, str], figures: Mapping[str, float]) -> Gpu:
    """Triton gives no index, so its GPUs are numbered in the order of their UUIDs."""

    def whole(name: str) -> int | None:
        return round(figures[name]) if name in figures else None

    total, used, free, reserved = (whole(f"{part}_bytes") for part in ("total", "used", "free", "reserved"))
    if total is None and used is not None and free is not None:
        total = used + free + (reserved or 0)
    if total == 0:  # what Triton writes when DCGM gives it nothing
        total = used = free = reserved = None
    if free is None and total and used is not None:
        free = max(total - used - (reserved or 0), 0)
    known = total is not None and used is not None
    index, instance, reasons = labels.get("gpu", ""), _text(labels, "GPU_I_ID"), whole("throttled")
    return Gpu(
        int(index) if index.isdecimal() and len(index) < 5 else position,
        "ok" if known else "partial",
        shorten(uuid, 100),
        _text(labels, "modelName"),
        total,
        used,
        free,
        reserved,
        utilization=figures.get("utilization", figures.get("engine_active")),
        temperature_c=whole("temperature_c"),
        message=None if known else "Its metrics do not give its memory.",
        power_w=figures.get("power_w") or None,  # Triton writes 0 for these too
        power_limit_w=figures.get("enforced_w") or figures.get("power_limit_w") or None,
        throttled=None if reasons is None else throttling(reasons),
        ecc_corrected=whole("ecc_corrected"),
        ecc_uncorrected=whole("ecc_uncorrected"),
        slice=instance and f"{instance}: {_text(labels, 'GPU_I_PROFILE') or 'unknown profile'}",
        faults=tuple(fault.value for fault in GpuFault if figures.get(fault)),
    )
