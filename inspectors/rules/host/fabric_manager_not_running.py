"""The NVSwitch fabric is not set up, so CUDA fails with error 802.

HGX and DGX systems need the Fabric Manager service, at exactly the driver's version, even for one GPU. `nvidia-smi`
works without it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.host import NO_GPU
from inspectors.facts.symptom import detail
from inspectors.facts.topics.host import HostKey

FABRIC_NOT_READY = Message(
    " (error 802) ]]",
    "system not yet initialized",
    "cudaErrorSystemNotReady",
    Wording("CUDA initialization failure with error", pattern=r"with error:? 802\b"),
    Wording(
        "fabric manager NVIDIA GPU driver interface version",
        pattern=r"interface version (?P<manager>[\d.]+) don't match with driver version "
        r"(?P<driver_version>\d+(?:\.\d+)+)",
    ),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized",
            expect="NVIDIA Fabric Manager is not running on this NVSwitch host",
        ),
        Example(
            "fabric manager NVIDIA GPU driver interface version 535.54.03 don't match with driver version 535.104.05.",
            expect="NVIDIA Fabric Manager 535.54.03 does not match driver 535.104.05",
        ),
        Example("RuntimeError: Default process group has not been initialized", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := stopped_by(subject, FABRIC_NOT_READY)):
        return
    driver, manager = subject.facts.get(HostKey.DRIVER), detail(seen, "manager")
    title = "NVIDIA Fabric Manager is not running on this NVSwitch host"
    if manager:
        title = f"NVIDIA Fabric Manager {manager} does not match driver {driver}"
    version = f"the driver's version ({driver})" if driver else "the driver's version"
    yield error(
        certainty=CERTAIN if manager else LIKELY,
        title=title,
        explanation="CUDA gives error 802, system not yet initialized, until that service has set up the NVLink "
        "fabric. It refuses to start unless its version is exactly the driver's.",
        fix=f"On the host, install nvidia-fabricmanager at {version} and "
        "run systemctl enable --now nvidia-fabricmanager. Then restart the server.",
        evidence=[*seen, driver],
        folds=subject.symptoms(*NO_GPU),
    )
