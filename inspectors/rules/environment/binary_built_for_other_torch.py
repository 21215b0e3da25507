"""A compiled extension was built against another PyTorch or Paddle than the one installed.

PyTorch has no stable C++ ABI, so vLLM, TensorRT-LLM, FlashAttention and the kernel packages each work with one release.
Installing something else afterwards often replaces PyTorch, and the import then fails with an undefined symbol.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import major_minor
from inspectors.diagnosis.context.packages import (
    binary_owner,
    framework_of,
    listed_package,
    package_list_applies,
    torch_pins,
)
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.environment import OPERATORS_MISSING, SYMBOL_MISSING_MESSAGE, SYMBOL_MISSING_WARNING
from inspectors.facts.symptom import detail

_UNDEFINED = "ImportError: /v/site-packages/{}: undefined symbol: {}\n"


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
            expect=None,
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
    seen = stopped_by(subject, SYMBOL_MISSING_MESSAGE, SYMBOL_MISSING_WARNING, OPERATORS_MISSING)
    torch, pins = listed_package(subject, "torch"), torch_pins(subject)
    runtime, pinned = max(pins.items(), key=lambda item: item[1] is not None, default=(None, None))
    # NVIDIA's images hold a pre-release of PyTorch, and a runtime that was built for it.
    differs = pinned and torch and major_minor(torch.version) != major_minor(pinned) and "a0" not in torch.version
    symbol = detail(seen, "symbol") or ""
    framework = framework_of(symbol)
    if not framework or not (seen or (differs and package_list_applies(subject))):
        return
    name = binary_owner(detail(seen, "binary") or "") or subject.runtime
    title = f"The compiled code of {name} was built for another {framework} version than the installed one"
    if torch and framework == "PyTorch":
        title += f" ({torch.version})"
    if differs:
        fix = f"Install torch {pinned}, which this release pins."
    else:
        fix = (
            f"Reinstall {name} for the installed {framework} (pip install --force-reinstall --no-cache-dir, or build "
            f"it with --no-build-isolation), or go back to the {framework} version that it pins."
        )
    yield error(
        certainty=CERTAIN if symbol else LIKELY,
        title=title,
        explanation=f"Extensions work only with the {framework} release and C++ ABI that they were compiled against.",
        fix=f"{fix} A fresh environment with only the runtime installed, or its own image, is the surest way.",
        evidence=[*seen, *(each.evidence for each in (torch, runtime) if each)],
    )
