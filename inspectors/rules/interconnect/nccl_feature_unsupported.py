"""NCCL fails in an optional feature that this host cannot provide: NVLink SHARP, cuMem host buffers or graphs.

The first two are on by default, and fail in virtual machines, in containers without NUMA support, and after a fabric
fault.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.interconnect import NCCL_ERROR

# NCCL warns of what it may recover from, and fails later in vaguer words.
NVLS_FAILED = Message(
    Wording("transport/nvls.cc:", pattern=r"nvls\.cc:\d+.{0,40} NCCL WARN (?!.*out of memory)"),
    "Failed to bind NVLink SHARP",
    fails=False,
)
HOST_BUFFER_FAILED = Message(Wording("ncclCuMemHostAlloc", pattern=r"NCCL WARN|ncclCuMemHostAlloc ?\("), fails=False)
CAPTURE_REFUSED = Message("NCCL cannot be captured in a graph", fails=False)

_FAILED = "RuntimeError: NCCL error: unhandled cuda error\n"


@rule(
    Scope.DEPLOYMENT,
    supersedes=["nccl-start-hangs"],
    examples=[
        Example(
            "h:1:1 [2] transport/nvls.cc:598 NCCL WARN Cuda failure 1 'invalid argument'\n" + _FAILED,
            expect="NCCL fails to set up NVLink SHARP (NVLS) multicast",
        ),
        Example(
            "h:1:1 [2] NCCL WARN Cuda failure 1 'invalid argument' in ncclCuMemHostAlloc\n" + _FAILED,
            expect="NCCL fails to allocate host buffers through cuMem",
        ),
        Example(
            "NCCL WARN NCCL cannot be captured in a graph if either\nRuntimeError: NCCL error: invalid usage\n",
            expect="NCCL cannot be captured in a CUDA graph",
        ),
        Example("h:1:1 [2] NCCL INFO NVLS multicast support is available on dev 2\n" + _FAILED, expect=None),
    ],
    sources=["https://github.com/NVIDIA/nccl/issues/1672", "https://github.com/vllm-project/vllm/issues/7201"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, NVLS_FAILED):
        title = "NCCL fails to set up NVLink SHARP (NVLS) multicast"
        why = "It needs a healthy Fabric Manager, and is often unavailable in virtual machines or on part of a node."
        fix = (
            "Set NCCL_NVLS_ENABLE=0, which costs a little speed. To keep it, reset the GPUs and restart Fabric Manager."
        )
    elif seen := stopped_by(subject, HOST_BUFFER_FAILED):
        title = "NCCL fails to allocate host buffers through cuMem"
        why = "That needs NUMA support, which containers and virtual machines often lack."
        fix = "Set NCCL_CUMEM_HOST_ENABLE=0, or start the container with --cap-add SYS_NICE."
    elif seen := stopped_by(subject, CAPTURE_REFUSED):
        title = "NCCL cannot be captured in a CUDA graph: its build or the driver is too old"
        why = "Capture needs an NCCL built with CUDA 11.3 or later, and a driver from 465 on."
        fix = (
            "Install the NCCL package for your CUDA and upgrade the driver, or turn CUDA graphs off, which costs "
            "some speed."
        )
    else:
        return
    yield error(
        certainty=LIKELY, title=title, explanation=why, fix=fix, evidence=seen, folds=subject.symptoms(NCCL_ERROR)
    )
