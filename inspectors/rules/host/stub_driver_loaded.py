"""The process loaded a stub of libcuda.so in place of the driver's library.

The CUDA Toolkit ships the stub for linking only. It is found first when its folder is on the library path.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import NO_GPU
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.host import HostSign


@rule(
    Scope.DEPLOYMENT,
    fires=["RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 34: CUDA driver is a stub library"],
    silent=["export LIBRARY_PATH=/usr/local/cuda/lib64/stubs\nvllm serve org/model"],
    sources=["https://github.com/NVIDIA/warp/issues/219"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, HostSign.STUB_DRIVER):
        yield Alarm(
            ERROR,
            CERTAIN,
            "The process loaded a stub of libcuda.so instead of the driver's library",
            "The stub lets programs link on a machine with no driver, and every call to it fails.",
            "Take the folder that ends in /stubs out of LD_LIBRARY_PATH and /etc/ld.so.conf.d. In a container, check "
            "too that it is given a GPU, since that is what mounts the real library.",
            [*seen, subject.settings.get("LD_LIBRARY_PATH", Origin.ENVIRONMENT)],
            folds=subject.symptoms(*NO_GPU),
        )
