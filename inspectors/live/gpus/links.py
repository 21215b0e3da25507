"""How GPUs reach each other, in the words of `nvidia-smi topo -m`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import pynvml

from inspectors.facts.live.readings import Link
from inspectors.live.gpus.fields import ERRORS, GPU_ERRORS, query

_LEVELS = {0: "PIX", 10: "PIX", 20: "PXB", 30: "PHB", 40: "NODE", 50: "SYS"}
_SWITCH = "an NVSwitch"
_NO_SWITCH = (pynvml.NVML_NVLINK_DEVICE_TYPE_GPU, pynvml.NVML_NVLINK_DEVICE_TYPE_IBMNPU)


@dataclass(frozen=True)
class Wiring:
    address: str | None
    far_ends: list[str]
    """Of its NVLinks that are up: a PCI address, or an NVSwitch."""
    levels: dict[int, str]
    """Over PCIe, by the other GPU's index."""
    no_switches: set[str]
    """The far ends that the driver calls a GPU or a CPU. Inside a container, such a GPU may not be listed."""


def read_wiring(handle: object, peers: Mapping[int, object]) -> Wiring:
    far_ends, no_switches = [], set()
    for link in _links_up(handle):
        kind = query("NvLinkRemoteDeviceType", handle, link)
        if kind == pynvml.NVML_NVLINK_DEVICE_TYPE_SWITCH:
            far_ends.append(_SWITCH)
        elif end := _address("NvLinkRemotePciInfo", handle, link):
            far_ends.append(end)
            if kind in _NO_SWITCH:
                no_switches.add(end)
    levels = {}
    for index, peer in peers.items():
        with suppress(*GPU_ERRORS):  # It may be the other one that is at fault.
            if (level := query("TopologyCommonAncestor", handle, peer)) in _LEVELS:
                levels[index] = _LEVELS[level]
    return Wiring(_address("PciInfo", handle), far_ends, levels, no_switches)


def _links_up(handle: object) -> Iterator[int]:
    for link in range(pynvml.NVML_NVLINK_MAX_LINKS):
        try:
            if pynvml.nvmlDeviceGetNvLinkState(handle, link):
                yield link
        except GPU_ERRORS:
            raise
        except pynvml.NVMLError_InvalidArgument:
            return  # past its last link
        except ERRORS:
            continue


def _address(call: str, *arguments: object) -> str | None:
    found = query(call, *arguments)
    return found and f"{found.domain:x}:{found.bus:x}:{found.device:x}"


def links_of(index: int, wirings: Mapping[int, Wiring]) -> tuple[Link, ...]:
    """An old driver does not say what a link ends at. What two GPUs both lead to, and is no GPU, is a switch."""
    if not (own := wirings.get(index)):
        return ()
    gpus, links = {wiring.address for wiring in wirings.values()}, []
    for peer, other in sorted(wirings.items()):
        shared = set(own.far_ends).intersection(other.far_ends) - gpus - own.no_switches
        switched = min(sum(end in shared for end in wiring.far_ends) for wiring in (own, other))
        count = sum(end == other.address for end in own.far_ends) + switched
        if peer != index and (kind := f"NV{count}" if count else own.levels.get(peer)):
            links.append(Link(peer, kind))
    return tuple(links)
