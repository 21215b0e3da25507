"""A GPU has failed: uncorrectable ECC errors, an NVLink fault, or it has fallen off the bus.

The kernel log's Xid number says which. Xids that a program's own bug raises, such as 13, 31 and 43, are not counted.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.machine import NO_GPU, gpus, smi
from inspectors.diagnosis.rule import CERTAIN, ERROR, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import Sign, detail
from inspectors.facts.topics.host import HostNotice, HostSign

_ECC, _BUS, _LINK = "has uncorrectable ECC memory errors", "has fallen off the bus", "has an NVLink fault"
_XIDS = {
    **dict.fromkeys(("48", "64", "94", "95", "140"), _ECC),
    **dict.fromkeys(("119", "120"), "has firmware (GSP) that stopped answering"),
    "74": _LINK,
    "79": _BUS,
}
_WORDS = {"uncorrectable ECC error": _ECC, "uncorrectable NVLink error": _LINK}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "RuntimeError: CUDA error: uncorrectable ECC error encountered",
        "[81.2] NVRM: Xid (PCI:0000:3b:00): 79, pid=12, GPU has fallen off the bus.",
        "[81.2] NVRM: Xid (PCI:0000:3b:00): 119, pid=12, Timeout waiting for RPC from GSP",
        "Unable to determine the device handle for GPU0000:01:00.0: Unknown Error",
        smi("NVIDIA A10", ecc=3),
    ],
    silent=["[81.2] NVRM: Xid (PCI:0000:3b:00): 31, pid=12, MMU Fault", smi("NVIDIA A10")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    xids = [each for each in subject.symptoms(HostNotice.XID) if each.details["xid"] in _XIDS]
    seen = [*subject.symptoms(HostSign.HARDWARE_FAULT), *xids]
    counted = [gpu for gpu in gpus(subject) if gpu.ecc_errors]
    if not seen and not counted:
        return
    xid, bus = detail(xids, "xid"), detail(xids, "bus")
    fault = _XIDS[xid] if xid else _WORDS.get(detail(seen, "fault") or "", _BUS) if seen else _ECC
    which = f"The GPU at {bus}" if bus else f"GPU {counted[0].number}" if counted and fault == _ECC else "A GPU"
    crashes = subject.symptoms(*NO_GPU, HostSign.DEVICE_BUSY, Sign.CUDA_ILLEGAL_ACCESS, Sign.ERROR)
    yield Alarm(
        ERROR if seen else WARNING,
        CERTAIN,
        f"{which} {fault}" + (f" (Xid {xid})" if xid else ""),
        "This is a fault of the hardware or its firmware, not of a setting. Processes that use the GPU crash or hang.",
        "Leave that GPU out with CUDA_VISIBLE_DEVICES, or move to another node. "
        + (
            "Power-cycle the host, and check the card's power supply, cooling and seating."
            if fault == _BUS
            else "Reset it with nvidia-smi -r, or reboot."
        )
        + " If the fault returns (see the Xid lines in dmesg), have the GPU replaced.",
        [*seen, *(gpu.evidence for gpu in counted)],
        folds=crashes if seen else (),
    )
