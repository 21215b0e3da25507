"""What the inputs say of the machine."""

from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.host import NO_DEVICE, NO_DRIVER, NO_GPU_WARNING
from inspectors.facts.fact import Fact
from inspectors.facts.topics.host import HostKey, ListedGpu, Package, distinct_gpus
from inspectors.facts.versions import release
from inspectors.facts.vocabulary import AnyKey

Cuda = tuple[int, int]

DRIVERS: dict[Cuda, int] = {
    (11, 0): 450,
    (11, 2): 460,
    (11, 4): 470,
    (11, 6): 510,
    (11, 7): 515,
    (11, 8): 520,
    (12, 0): 525,
    (12, 1): 530,
    (12, 2): 535,
    (12, 3): 545,
    (12, 4): 550,
    (12, 5): 555,
    (12, 6): 560,
    (12, 7): 565,
    (12, 8): 570,
    (12, 9): 575,
    (13, 0): 580,
    (13, 1): 590,
}
"""The driver branch that came with each CUDA release."""

NO_GPU = (NO_DRIVER, NO_DEVICE, NO_GPU_WARNING)
"""Any fault that keeps CUDA from starting shows as these too."""


def cuda(version: str | None) -> Cuda | None:
    return found[:2] if (found := release(version)) else None


def driver_cuda(subject: Subject) -> Cuda | None:
    """The newest CUDA that the host's driver runs without a compatibility library."""
    if stated := cuda(subject.facts.text(HostKey.DRIVER_CUDA)):
        return stated
    driver = release(subject.facts.text(HostKey.DRIVER))
    return max((each for each, branch in DRIVERS.items() if driver and branch <= driver[0]), default=None)


def gpus(subject: Subject) -> list[ListedGpu]:
    return distinct_gpus(subject.records(ListedGpu))


def fact(subject: Subject, key: AnyKey) -> Fact | None:
    """Of the deployment, or else of its only engine, which also has what is derived."""
    engines = subject.deployment.engines
    return (engines[0].facts if len(engines) == 1 else subject.facts).get(key)


def number(subject: Subject, key: AnyKey) -> float | None:
    found = fact(subject, key)
    return found.value if found and isinstance(found.value, int | float) else None


def package(subject: Subject, name: str) -> Package | None:
    return next((each for each in reversed(subject.records(Package)) if each.name == name), None)


def packages_decide(subject: Subject) -> bool:
    """A list may be the host's while the server runs in a container, and a server that started has disproved it."""
    return "container" not in subject.deployment.kinds and subject.deployment.outcome != "started"


def smi(*names: str, driver: str = "550.90.07", mode: str = "Default", ecc: int = 0, mig: str = "N/A") -> str:
    """An `nvidia-smi` table, for the rules' examples."""
    return f"| NVIDIA-SMI {driver}   Driver Version: {driver} |\n" + "".join(
        f"| {index} {name}  On | 00000000:{index}7:00.0 Off | {ecc} |\n"
        f"| N/A 33C P0 58W / 300W | 1MiB / 23028MiB | 0% {mode} |\n| | | {mig} |\n"
        for index, name in enumerate(names)
    )
