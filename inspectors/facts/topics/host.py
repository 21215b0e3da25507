"""The machine under a server: its GPUs, its driver, its RAM and disks, and its Python packages."""

from collections.abc import Iterable
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey


class HostKey(AnyKey):
    DRIVER = "driver_version", "NVIDIA driver"
    NAMED_GPU = "named_gpu", "GPU named in the text"
    DRIVER_CUDA = "driver_cuda", "Newest CUDA that the driver supports"
    KERNEL_MODULE = "kernel_module", "NVIDIA kernel module"
    NVML_LIBRARY = "nvml_library", "NVML library"
    DRIVER_VISIBLE = "driver_visible", "Driver is visible in the container", Unit.FLAG
    IMAGE_CUDA = "image_cuda", "CUDA that the image was built with"
    TORCH_CUDA = "torch_cuda", "CUDA that PyTorch was built with"
    RAM = "host_ram", "Host RAM", Unit.BYTES
    RAM_AVAILABLE = "host_ram_available", "Host RAM available", Unit.BYTES
    SWAP_SPACE = "swap_gib", "Swap space for each GPU, in GiB", Unit.NUMBER


class ListedGpu(NamedTuple):
    """A row of pasted `nvidia-smi` output."""

    number: int | None
    name: str | None
    """None when the table cut it off, and the rest of the row does not settle it."""
    total_bytes: int | None
    """None under MIG, where a process gets only a slice."""
    used_bytes: int | None
    evidence: Evidence
    capability: float | None = None
    utilisation: int | None = None
    mode: str | None = None
    """The compute mode: `default`, `exclusive` or `prohibited`."""
    mig: bool = False
    ecc_errors: int | None = None
    """Uncorrectable ones, since the driver was loaded."""


class ListedProcess(NamedTuple):
    gpu: int | None
    pid: int | None
    name: str
    used_bytes: int | None
    evidence: Evidence


class GpuLinks(NamedTuple):
    """A row of `nvidia-smi topo -m`."""

    gpu: int
    kinds: tuple[str, ...]
    """To each GPU in turn: `X` for itself, `NV12` for NVLink, and `PIX`, `PXB`, `PHB`, `NODE` or `SYS` for PCIe."""
    evidence: Evidence


class Disk(NamedTuple):
    """A row of `df`."""

    mount: str
    total_bytes: int
    free_bytes: int
    evidence: Evidence


class FolderSize(NamedTuple):
    """A row of `du -h`."""

    path: str
    size_bytes: int
    evidence: Evidence


class Package(NamedTuple):
    name: str
    """In lower case, with dashes."""
    version: str
    evidence: Evidence


def distinct_gpus(listed: Iterable[ListedGpu]) -> list[ListedGpu]:
    """Each GPU once, where several listings show it. The row that says most counts, and among equals the last."""
    found: dict[object, ListedGpu] = {}
    for gpu in listed:
        key = gpu.evidence if gpu.number is None else gpu.number
        old = found.get(key, gpu)
        if gpu.count(None) <= old.count(None):
            gpu, old = old, gpu
        found[key] = old._replace(name=old.name or gpu.name, capability=old.capability or gpu.capability)
    return list(found.values())
