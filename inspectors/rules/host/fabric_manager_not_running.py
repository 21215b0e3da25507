"""The NVSwitch fabric is not set up, so CUDA fails with error 802.

HGX and DGX systems need the Fabric Manager service, at exactly the driver's version, even for one GPU. `nvidia-smi`
works without it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import NO_GPU
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.host import HostKey, HostSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized",
        "fabric manager NVIDIA GPU driver interface version 535.54.03 don't match with driver version 535.104.05.",
    ],
    silent=["RuntimeError: Default process group has not been initialized"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (seen := stopped_by(subject, HostSign.FABRIC_NOT_READY)):
        return
    driver, manager = subject.facts.get(HostKey.DRIVER), detail(seen, "manager")
    yield Alarm(
        ERROR,
        CERTAIN if manager else LIKELY,
        f"NVIDIA Fabric Manager {manager} does not match driver {driver}"
        if manager
        else "NVIDIA Fabric Manager is not running on this NVSwitch host",
        "CUDA gives error 802, system not yet initialized, until that service has set up the NVLink fabric. It refuses "
        "to start unless its version is exactly the driver's.",
        f"On the host, install nvidia-fabricmanager at the driver's version{f' ({driver})' if driver else ''} and run "
        "systemctl enable --now nvidia-fabricmanager. Then restart the server.",
        [*seen, driver],
        folds=subject.symptoms(*NO_GPU),
    )
