"""A GPU has failed: uncorrectable ECC errors, an NVLink fault, or it has fallen off the bus.

The kernel log's Xid number says which. Xids that a program's own bug raises, such as 13, 31 and 43, are not counted.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.machine import NO_GPU, gpus, smi
from inspectors.diagnosis.rule import ERROR, WARNING, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS
from inspectors.diagnosis.symptoms.host import DEVICE_BUSY
from inspectors.facts.symptom import Sign, detail

XID = Message(Wording("NVRM: Xid (", then=r"(?:PCI:)?(?P<bus>[\w:.]{1,20})\): (?P<xid>\d{1,3})\b"), fails=False)
HARDWARE_FAULT = Message(
    Wording("uncorrectable ECC error", pattern="(?P<fault>uncorrectable ECC error) encountered"),
    Wording("uncorrectable NVLink error", pattern="(?P<fault>uncorrectable NVLink error) detected"),
    Wording("fallen off the bus", pattern=r"(?:NVRM|Xid\W{1,3}\d).*fallen off the bus"),
    Wording("GPU is lost", pattern=r": GPU is lost|GPU is lost\.\s+Reboot"),
    "Unable to determine the device handle for GPU",
)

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
    examples=[
        Example(
            "RuntimeError: CUDA error: uncorrectable ECC error encountered",
            expect="A GPU has uncorrectable ECC memory errors",
        ),
        Example(
            "[81.2] NVRM: Xid (PCI:0000:3b:00): 79, pid=12, GPU has fallen off the bus.",
            expect="A GPU has fallen off the bus",
        ),
        Example(
            "[81.2] NVRM: Xid (PCI:0000:3b:00): 119, pid=12, Timeout waiting for RPC from GSP",
            expect="The GPU at 0000:3b:00 has firmware (GSP) that stopped answering (Xid",
        ),
        Example(
            "Unable to determine the device handle for GPU0000:01:00.0: Unknown Error",
            expect="A GPU has fallen off the bus",
        ),
        Example(smi("NVIDIA A10", ecc=3), expect="GPU 0 has uncorrectable ECC memory errors"),
        Example("[81.2] NVRM: Xid (PCI:0000:3b:00): 31, pid=12, MMU Fault", expect=None),
        Example(smi("NVIDIA A10"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    xids = [each for each in subject.symptoms(XID) if each.details["xid"] in _XIDS]
    seen = [*subject.symptoms(HARDWARE_FAULT), *xids]
    counted = [gpu for gpu in gpus(subject) if gpu.ecc_errors]
    if not seen and not counted:
        return
    xid, bus = detail(xids, "xid"), detail(xids, "bus")
    fault = _XIDS[xid] if xid else _WORDS.get(detail(seen, "fault") or "", _BUS) if seen else _ECC
    which = f"The GPU at {bus}" if bus else f"GPU {counted[0].number}" if counted and fault == _ECC else "A GPU"
    crashes = subject.symptoms(*NO_GPU, DEVICE_BUSY, CUDA_ILLEGAL_ACCESS, Sign.ERROR)
    yield Problem(
        severity=ERROR if seen else WARNING,
        title=f"{which} {fault}" + (f" (Xid {xid})" if xid else ""),
        explanation="This is a fault of the hardware or its firmware, not of a setting. Processes that use the GPU "
        "crash or hang.",
        fix="Leave that GPU out with CUDA_VISIBLE_DEVICES, or move to another node. "
        + (
            "Power-cycle the host, and check the card's power supply, cooling and seating."
            if fault == _BUS
            else "Reset it with nvidia-smi -r, or reboot."
        )
        + " If the fault returns (see the Xid lines in dmesg), have the GPU replaced.",
        evidence=[*seen, *(gpu.evidence for gpu in counted)],
        folds=crashes if seen else (),
    )
