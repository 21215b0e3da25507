"""A GPU has failed: uncorrectable ECC errors, an NVLink fault, or it has fallen off the bus.

The kernel log's Xid number says which. Xids that a program's own bug raises, such as 13, 31 and 43, are not counted.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import ERROR, WARNING, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.general import CUDA_ILLEGAL_ACCESS
from inspectors.diagnosis.symptoms.host import DEVICE_BUSY, NO_GPU
from inspectors.facts.symptom import Sign

XID = Message(Wording("NVRM: Xid (", then=r"(?:PCI:)?(?P<bus>[\w:.]{1,20})\): (?P<xid>\d{1,3})\b"), fails=False)
ECC_ERROR = Message("uncorrectable ECC error encountered")
NVLINK_ERROR = Message("uncorrectable NVLink error detected")
OFF_THE_BUS = Message(
    Wording("fallen off the bus", pattern=r"(?:NVRM|Xid\W{1,3}\d).*fallen off the bus"),
    Wording("GPU is lost", pattern=r": GPU is lost|GPU is lost\.\s+Reboot"),
    "Unable to determine the device handle for GPU",
)

_ECC, _BUS, _LINK = "has uncorrectable ECC memory errors", "has fallen off the bus", "has an NVLink fault"
_GSP = "has firmware (GSP) that stopped answering"
_FAULT_BY_XID = {
    "48": _ECC,
    "64": _ECC,
    "74": _LINK,
    "79": _BUS,
    "94": _ECC,
    "95": _ECC,
    "119": _GSP,
    "120": _GSP,
    "140": _ECC,
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: CUDA error: uncorrectable NVLink error detected during the execution",
            expect="A GPU has an NVLink fault",
        ),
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
            expect="The GPU at 0000:3b:00 has firmware (GSP) that stopped answering (Xid 119)",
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
    xids = [each for each in subject.symptoms(XID) if each.details["xid"] in _FAULT_BY_XID]
    seen = [*subject.symptoms(ECC_ERROR, NVLINK_ERROR, OFF_THE_BUS), *xids]
    with_ecc_errors = [gpu for gpu in listed_gpus(subject) if gpu.ecc_errors]
    if not seen and not with_ecc_errors:
        return
    if xids:
        xid = xids[0].details["xid"]
        fault = _FAULT_BY_XID[xid]
        title = f"The GPU at {xids[0].details['bus']} {fault} (Xid {xid})"
    elif subject.symptoms(ECC_ERROR) or not seen:
        fault = _ECC
        title = f"GPU {with_ecc_errors[0].number} {fault}" if with_ecc_errors else f"A GPU {fault}"
    else:
        fault = _LINK if subject.symptoms(NVLINK_ERROR) else _BUS
        title = f"A GPU {fault}"
    recover = "Reset it with nvidia-smi -r, or reboot."
    if fault == _BUS:
        recover = "Power-cycle the host, and check the card's power supply, cooling and seating."
    yield Problem(
        severity=ERROR if seen else WARNING,
        title=title,
        explanation="This is a fault of the hardware or its firmware, not of a setting. Processes that use the GPU "
        "crash or hang.",
        fix=f"Leave that GPU out with CUDA_VISIBLE_DEVICES, or move to another node. {recover} If the fault returns "
        "(see the Xid lines in dmesg), have the GPU replaced.",
        evidence=[*seen, *(gpu.evidence for gpu in with_ecc_errors)],
        folds=subject.symptoms(*NO_GPU, DEVICE_BUSY, CUDA_ILLEGAL_ACCESS, Sign.ERROR) if seen else (),
    )
