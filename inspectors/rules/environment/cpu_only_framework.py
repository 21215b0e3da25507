"""The CPU-only build of PyTorch or Paddle is installed under a GPU runtime.

The package `paddlepaddle` is the CPU build, and overwrites `paddlepaddle-gpu`. PyTorch from the default index has no
CUDA on Windows, and long had none on ARM.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.context.packages import listed_package, package_list_applies, torch_pins
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.host import NO_GPU
from inspectors.facts.topics.host import Package

CPU_TORCH = Message("Torch not compiled with CUDA enabled", "PyTorch is not linked with support for cuda")
CPU_PADDLE = Message("PaddlePaddle is not compiled with CUDA", "you have installed CPU version PaddlePaddle")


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
    seen, torch = stopped_by(subject, CPU_TORCH, CPU_PADDLE), _cpu_torch(subject)
    paddle = listed_package(subject, "paddlepaddle") if listed_package(subject, "fastdeploy-gpu") else None
    only_cpu_paddle = paddle and not listed_package(subject, "paddlepaddle-gpu")
    if not seen and not ((only_cpu_paddle or torch) and package_list_applies(subject)):
        return
    if any(each.message is CPU_PADDLE for each in seen) or (paddle and not seen):
        name = "Paddle"
        fix = "Uninstall paddlepaddle, and install paddlepaddle-gpu from Paddle's index for your CUDA."
    else:
        name = "PyTorch"
        fix = "Reinstall the same torch version from a CUDA index, such as download.pytorch.org/whl/cu128."
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The installed {name} is the CPU-only build",
        explanation="It was compiled without CUDA, so it cannot use a GPU whatever driver is installed.",
        fix=fix,
        evidence=[*seen, *(each.evidence for each in (paddle, torch) if each)],
        folds=subject.symptoms(*NO_GPU),
    )


def _cpu_torch(subject: Subject) -> Package | None:
    """The listed PyTorch, if it is the CPU build while the host has a GPU and the runtime is a GPU build."""
    torch = listed_package(subject, "torch")
    is_for_gpu = listed_gpus(subject) and any("cpu" not in runtime.version for runtime in torch_pins(subject))
    return torch if torch and torch.version.endswith("+cpu") and is_for_gpu else None
