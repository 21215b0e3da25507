"""The process loaded a stub of libcuda.so in place of the driver's library.

The CUDA Toolkit ships the stub for linking only. It is found first when its folder is on the library path.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import NO_GPU
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.settings import Origin

STUB_DRIVER = Message(
    Wording("CUDA driver is a stub library", not_warning=True, generic=True),
    Wording("CUDA_ERROR_STUB_LIBRARY", not_warning=True, generic=True),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 34: CUDA driver is a stub library",
            expect="The process loaded a stub of libcuda.so instead of the driver's",
        ),
        Example("export LIBRARY_PATH=/usr/local/cuda/lib64/stubs\nvllm serve org/model", expect=None),
    ],
    sources=["https://github.com/NVIDIA/warp/issues/219"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, STUB_DRIVER):
        yield error(
            title="The process loaded a stub of libcuda.so instead of the driver's library",
            explanation="The stub lets programs link on a machine with no driver, and every call to it fails.",
            fix="Take the folder that ends in /stubs out of LD_LIBRARY_PATH and /etc/ld.so.conf.d. In a container, "
            "check too that it is given a GPU, since that is what mounts the real library.",
            evidence=[*seen, subject.settings.get("LD_LIBRARY_PATH", Origin.ENVIRONMENT)],
            folds=subject.symptoms(*NO_GPU),
        )
