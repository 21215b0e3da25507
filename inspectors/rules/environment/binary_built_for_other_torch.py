"""A compiled extension was built against another PyTorch, CUDA library or framework than the one installed.

PyTorch has no stable C++ ABI, so vLLM, TensorRT-LLM, FlashAttention and the kernel packages each work with one release.
Installing something else afterwards often replaces PyTorch, and the import then fails with an undefined symbol.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.imports import on_torch
from inspectors.diagnosis.context.machine import cuda, package, packages_decide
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
from inspectors.diagnosis.symptoms.environment import OPERATORS_MISSING, SYMBOL_MISSING_MESSAGE
from inspectors.facts.symptom import detail

SYMBOL_MISSING = Message(
    Wording(
        "Failed to import from vllm._C",
        pattern=r"(?:(?<![\w./+-])(?P<binary>[\w./+-]{1,300}): )?undefined symbol: (?P<symbol>\w{1,200})",
    ),
    Wording(
        "model_executor.ops.gpu import failed",
        pattern=r"(?:(?<![\w./+-])(?P<binary>[\w./+-]{1,300}): )?undefined symbol: (?P<symbol>\w{1,200})",
    ),
    fails=False,
)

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
    examples=[
        Example(
            _UNDEFINED.format(
                "flash_attn_2_cuda.cpython-310-x86_64-linux-gnu.so", "_ZN3c105ErrorC2ENS_14SourceLocationESs"
            ),
            expect="The compiled code of flash_attn was built for another PyTorch version",
        ),
        Example(
            _UNDEFINED.format("torch/lib/libtorch_cuda.so", "ncclCommRegister"),
            expect="torch loads another version of NCCL than it was built for",
        ),
        Example(
            "RuntimeError: operator torchvision::nms does not exist",
            expect="The compiled code of torchvision was built for another PyTorch",
        ),
        Example(
            "AttributeError: '_OpNamespace' '_C' object has no attribute 'rms_norm'",
            expect="The compiled code of the runtime was built for another PyTorch",
        ),
        Example(
            "vllm==0.8.5\ntorch==2.7.1\n",
            expect="The compiled code of vLLM 0.8.5 was built for another PyTorch version",
        ),
        Example("vllm==0.8.5\ntorch==2.6.0+cu124\n", expect=None),
        Example("vllm==0.8.5.dev3+g1234\ntorch==2.7.1\n", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/4275"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, SYMBOL_MISSING_MESSAGE, SYMBOL_MISSING, OPERATORS_MISSING)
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
    yield error(
        certainty=CERTAIN if symbol else LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, *(each.evidence for each in (torch, runtime) if each)],
    )
