"""The NVIDIA kernel module does not load, or does not take the GPU.

nvidia-smi then finds no driver or no device, and only modprobe's message or the kernel's log says why.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import gpus, smi
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.host import MODULE_REFUSED, NO_DEVICE, NO_DRIVER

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
    examples=[
        Example(
            "No devices were found\n" + _INIT, expect="The NVIDIA driver cannot initialise a GPU (RmInitAdapter failed)"
        ),
        Example(
            _INIT + "NVRM: installed in this system requires use of the NVIDIA open kernel modules.",
            expect="This GPU needs NVIDIA's open kernel module",
        ),
        Example(
            "modprobe: ERROR: could not insert 'nvidia': Key was rejected by service",
            expect="Secure Boot refuses the NVIDIA kernel module's signature",
        ),
        Example(
            "modprobe: FATAL: Module nvidia not found in directory /lib/modules/6.8.0-45-generic",
            expect="The NVIDIA kernel module is not built for the running kernel",
        ),
        Example(
            "[9.7] NVRM: The NVIDIA probe routine was not called for 3 device(s).",
            expect="Another driver, such as nouveau or vfio-pci, holds the GPU",
        ),
        Example(_INIT + smi("NVIDIA L4"), expect=None),
    ],
    sources=[
        "https://github.com/NVIDIA/open-gpu-kernel-modules/issues/862",
        "https://github.com/NVIDIA/open-gpu-kernel-modules/issues/872",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, MODULE_REFUSED, NO_DRIVER, NO_DEVICE)
    own = [each for each in seen if each.sign is MODULE_REFUSED]
    for words, title, fix in _CAUSES if not gpus(subject) else ():
        if any(words in each.evidence.text for each in own):
            why = "Until the kernel's driver has the GPU, nvidia-smi and CUDA cannot see it."
            yield error(
                certainty=LIKELY,
                title=title,
                explanation=why,
                fix=fix,
                evidence=own,
                folds=[each for each in seen if each not in own],
            )
            return
