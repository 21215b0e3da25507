"""The NVIDIA kernel module does not load, or does not take the GPU.

nvidia-smi then finds no driver or no device, and only modprobe's message or the kernel's log says why.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import gpus, smi
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.host import HostNotice, HostSign

_CAUSES = (
    (
        "open kernel modules",
        "This GPU needs NVIDIA's open kernel module, and the proprietary one is installed",
        "Install the open driver (nvidia-open, or the package whose name ends in -open), and reboot.",
    ),
    (
        "Key was rejected",
        "Secure Boot refuses the NVIDIA kernel module's signature",
        "Install a signed driver, enrol the module's key with mokutil --import, or turn Secure Boot off. Then reboot.",
    ),
    (
        "not found in directory",
        "The NVIDIA kernel module is not built for the running kernel",
        "Install that kernel's headers, run dkms autoinstall or reinstall the driver, and reboot.",
    ),
    (
        "probe routine",
        "Another driver, such as nouveau or vfio-pci, holds the GPU",
        "See which with lspci -k, blacklist it in /etc/modprobe.d, rebuild the initramfs, and reboot.",
    ),
    (
        "RmInitAdapter",
        "The NVIDIA driver cannot initialise a GPU (RmInitAdapter failed)",
        "Power-cycle the host. If it persists, turn on Above 4G Decoding in the firmware, use the open kernel module "
        "for a Blackwell GPU, and check the card's power and its passthrough to a virtual machine.",
    ),
)
_INIT = "[903.6] NVRM: GPU 0000:98:00.0: RmInitAdapter failed! (0x62:0x65:1792)\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "No devices were found\n" + _INIT,
        _INIT + "NVRM: installed in this system requires use of the NVIDIA open kernel modules.",
        "modprobe: ERROR: could not insert 'nvidia': Key was rejected by service",
        "modprobe: FATAL: Module nvidia not found in directory /lib/modules/6.8.0-45-generic",
        "[9.7] NVRM: The NVIDIA probe routine was not called for 3 device(s).",
    ],
    silent=[_INIT + smi("NVIDIA L4")],
    sources=[
        "https://github.com/NVIDIA/open-gpu-kernel-modules/issues/862",
        "https://github.com/NVIDIA/open-gpu-kernel-modules/issues/872",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = stopped_by(subject, HostNotice.MODULE_REFUSED, HostSign.NO_DRIVER, HostSign.NO_DEVICE)
    own = [each for each in seen if each.sign is HostNotice.MODULE_REFUSED]
    for words, title, fix in _CAUSES if not gpus(subject) else ():
        if any(words in each.evidence.text for each in own):
            why = "Until the kernel's driver has the GPU, nvidia-smi and CUDA cannot see it."
            yield Alarm(ERROR, LIKELY, title, why, fix, own, folds=[each for each in seen if each not in own])
            return
