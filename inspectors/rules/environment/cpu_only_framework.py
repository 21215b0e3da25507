"""The CPU-only build of PyTorch or Paddle is installed under a GPU runtime.

The package `paddlepaddle` is the CPU build, and overwrites `paddlepaddle-gpu`. PyTorch from the default index has no
CUDA on Windows, and long had none on ARM.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.imports import on_torch
from inspectors.diagnosis.context.machine import NO_GPU, gpus, package, packages_decide, smi
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.symptom import detail

CPU_BUILD = Message(
    "Torch not compiled with CUDA enabled",
    "PyTorch is not linked with support for cuda",
    Wording("PaddlePaddle is not compiled with CUDA", pattern="(?P<paddle>PaddlePaddle is not compiled with CUDA)"),
    Wording(
        "you have installed CPU version PaddlePaddle", pattern="(?P<paddle>you have installed CPU version PaddlePaddle)"
    ),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "AssertionError: Torch not compiled with CUDA enabled", expect="The installed PyTorch is the CPU-only build"
        ),
        Example(
            "ValueError: The device should not be 'gpu', since PaddlePaddle is not compiled with CUDA",
            expect="The installed Paddle is the CPU-only build",
        ),
        Example("fastdeploy-gpu==2.1.0\npaddlepaddle==3.1.0\n", expect="The installed Paddle is the CPU-only build"),
        Example(
            smi("NVIDIA L4") + "vllm==0.9.1\ntorch==2.7.0+cpu\n", expect="The installed PyTorch is the CPU-only build"
        ),
        Example("fastdeploy-gpu==2.1.0\npaddlepaddle-gpu==3.1.0\n", expect=None),
        Example(smi("NVIDIA L4") + "vllm==0.9.1+cpu\ntorch==2.7.0+cpu\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, torch = stopped_by(subject, CPU_BUILD), package(subject, "torch")
    paddle = package(subject, "paddlepaddle") if package(subject, "fastdeploy-gpu") else None
    for_gpu = gpus(subject) and any("cpu" not in each.version for each, _ in on_torch(subject))
    torch = torch if torch and torch.version.endswith("+cpu") and for_gpu else None
    alone = paddle and not package(subject, "paddlepaddle-gpu")
    if not seen and not ((alone or torch) and packages_decide(subject)):
        return
    if detail(seen, "paddle") or (paddle and not seen):
        name, fix = "Paddle", "Uninstall paddlepaddle, and install paddlepaddle-gpu from Paddle's index for your CUDA."
    else:
        name, fix = (
            "PyTorch",
            "Reinstall the same torch version from a CUDA index, such as download.pytorch.org/whl/cu128.",
        )
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The installed {name} is the CPU-only build",
        explanation="It was compiled without CUDA, so it cannot use a GPU whatever driver is installed.",
        fix=fix,
        evidence=[*seen, *(each.evidence for each in (paddle, torch) if each)],
        folds=subject.symptoms(*NO_GPU),
    )
