"""The NVIDIA kernel module does not load, or does not take the GPU.

nvidia-smi then finds no driver or no device, and only modprobe's message or the kernel's log says why.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.host import NO_DEVICE, NO_DRIVER

NEEDS_OPEN_MODULE = Message("requires use of the NVIDIA open kernel modules", fails=False)
KEY_REJECTED = Message("could not insert 'nvidia': Key was rejected by service", fails=False)
NOT_BUILT = Message("Module nvidia not found in directory /lib/modules", fails=False)
HELD_BY_OTHER_DRIVER = Message("NVRM: The NVIDIA probe routine was not called for", fails=False)
INIT_FAILED = Message("RmInitAdapter failed! (0x", fails=False)

_INIT = "[903.6] NVRM: GPU 0000:98:00.0: RmInitAdapter failed! (0x62:0x65:1792)\n"


@rule(
    Scope.DEPLOYMENT,
    supersedes=["no-gpu-found"],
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
    messages = (NEEDS_OPEN_MODULE, KEY_REJECTED, NOT_BUILT, HELD_BY_OTHER_DRIVER, INIT_FAILED)
    seen = stopped_by(subject, *messages, NO_DRIVER, NO_DEVICE)
    own = [each for each in seen if each.message in messages]
    if not own or listed_gpus(subject):
        return
    said = {each.message for each in own}
    if NEEDS_OPEN_MODULE in said:
        title = "This GPU needs NVIDIA's open kernel module, and the proprietary one is installed"
        fix = "Install the open driver (nvidia-open, or the package whose name ends in -open), and reboot."
    elif KEY_REJECTED in said:
        title = "Secure Boot refuses the NVIDIA kernel module's signature"
        fix = (
            "Install a signed driver, enrol the module's key with mokutil --import, or turn Secure Boot off. "
            "Then reboot."
        )
    elif NOT_BUILT in said:
        title = "The NVIDIA kernel module is not built for the running kernel"
        fix = "Install that kernel's headers, run dkms autoinstall or reinstall the driver, and reboot."
    elif HELD_BY_OTHER_DRIVER in said:
        title = "Another driver, such as nouveau or vfio-pci, holds the GPU"
        fix = "Find that driver with lspci -k, blacklist it in /etc/modprobe.d, rebuild the initramfs, and reboot."
    else:
        title = "The NVIDIA driver cannot initialise a GPU (RmInitAdapter failed)"
        fix = (
            "Power-cycle the host. If it persists, turn on Above 4G Decoding in the firmware, use the open kernel "
            "module for a Blackwell GPU, and check the card's power and its passthrough to a virtual machine."
        )
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="Until the kernel's driver has the GPU, nvidia-smi and CUDA cannot see it.",
        fix=fix,
        evidence=own,
        folds=[each for each in seen if each not in own],
    )
