"""A compiled extension was built against another PyTorch, CUDA library or framework than the one installed.

PyTorch has no stable C++ ABI, so vLLM, TensorRT-LLM, FlashAttention and the kernel packages each work with one release.
Installing something else afterwards often replaces PyTorch, and the import then fails with an undefined symbol.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.imports import on_torch
from inspectors.diagnosis.context.machine import cuda, package, packages_decide
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import detail
from inspectors.facts.topics.environment import EnvNotice, EnvSign

_UNDEFINED = "ImportError: /v/site-packages/{}: undefined symbol: {}\n"
_FOREIGN = (
    (r"__nvJitLink|cublas|cudnn|cusparse|cuda[A-Z]", "CUDA library"),
    (r"nccl", "NCCL"),
    (r".*(?:6paddle|3phi)", "Paddle"),
    (r"_Z.*(?:3c10|2at|5torch)|$", "PyTorch"),
    ("", "library"),
)


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _UNDEFINED.format(
            "flash_attn_2_cuda.cpython-310-x86_64-linux-gnu.so", "_ZN3c105ErrorC2ENS_14SourceLocationESs"
        ),
        _UNDEFINED.format("torch/lib/libtorch_cuda.so", "ncclCommRegister"),
        "RuntimeError: operator torchvision::nms does not exist",
        "AttributeError: '_OpNamespace' '_C' object has no attribute 'rms_norm'",
        "vllm==0.8.5\ntorch==2.7.1\n",
    ],
    silent=["vllm==0.8.5\ntorch==2.6.0+cu124\n", "vllm==0.8.5.dev3+g1234\ntorch==2.7.1\n"],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/4275"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = stopped_by(subject, EnvSign.SYMBOL_MISSING, EnvNotice.SYMBOL_MISSING, EnvSign.OPERATORS_MISSING)
    torch = package(subject, "torch")
    runtime, pinned = max(on_torch(subject), key=lambda each: each[1] is not None, default=(None, None))
    differs = pinned and torch and cuda(torch.version) != cuda(pinned) and "a0" not in torch.version
    if not seen and not (differs and packages_decide(subject)):
        return
    path, symbol = detail(seen, "binary") or "", detail(seen, "symbol") or ""
    inside = re.search(r"-packages/(\w+)", path)
    name = (inside[1] if inside else path.rpartition("/")[2]).removesuffix("_2_cuda") or subject.runtime
    other = next(label for pattern, label in _FOREIGN if re.match(pattern, symbol))
    if other in ("PyTorch", "Paddle"):
        installed = f" ({torch.version})" if torch and other == "PyTorch" else ""
        title = f"The compiled code of {name} was built for another {other} version than the installed one{installed}"
        why = f"Extensions work only with the {other} release and C++ ABI that they were compiled against."
        fix = (
            f"Reinstall {name} for the installed {other} (pip install --force-reinstall --no-cache-dir, or build it "
            f"with --no-build-isolation), or go back to the {other} version that it pins."
        )
        fix = f"Install torch {pinned}, which this release pins." if differs else fix
        fix += " A fresh environment with only the runtime installed, or its own image, is the surest way."
    else:
        title = f"{name} loads another version of a {other} than it was built for".replace("a NCCL", "NCCL")
        why = f"The copy that is found first lacks the symbol {symbol[:60]}."
        fix = (
            "Take other CUDA, NCCL or runtime installations out of LD_LIBRARY_PATH and LD_PRELOAD, and reinstall "
            f"{name} with the dependency versions that it pins."
        )
    yield Alarm(
        ERROR,
        CERTAIN if symbol else LIKELY,
        title,
        why,
        fix,
        [*seen, *(each.evidence for each in (torch, runtime) if each)],
    )
