"""A binary loads another version of NCCL, a CUDA library or some other library than it was built for.

The loader takes the first copy that it finds. A system installation on `LD_LIBRARY_PATH` comes before the wheels' own.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.packages import binary_owner, framework_of, listed_package, torch_pins
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.environment import OPERATORS_MISSING, SYMBOL_MISSING_MESSAGE, SYMBOL_MISSING_WARNING
from inspectors.facts.symptom import detail

_UNDEFINED = "ImportError: /opt/venv/lib/python3.12/site-packages/{}: undefined symbol: {}\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _UNDEFINED.format("torch/lib/libtorch_cuda.so", "ncclCommRegister"),
            expect="torch loads another version of NCCL",
        ),
        Example(
            _UNDEFINED.format("nvidia/cusparse/lib/libcusparse.so.12", "__nvJitLinkComplete_12_4"),
            expect="another version of a CUDA library",
        ),
        Example(_UNDEFINED.format("mpi4py/MPI.so", "ompi_mpi_logical8"), expect="another version of a library"),
        Example(_UNDEFINED.format("vllm/_C.abi3.so", "_ZN3c105ErrorC2ENS_14SourceLocationESs"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, SYMBOL_MISSING_MESSAGE, SYMBOL_MISSING_WARNING, OPERATORS_MISSING)
    symbol = detail(seen, "symbol")
    if not symbol or framework_of(symbol):
        return
    if symbol.startswith("nccl"):
        library = "NCCL"
    elif re.match("__nvJitLink|cublas|cudnn|cusparse|cuda[A-Z]", symbol):
        library = "a CUDA library"
    else:
        library = "a library"
    name = binary_owner(detail(seen, "binary") or "") or subject.runtime
    packages = [listed_package(subject, "torch"), *torch_pins(subject)]
    yield error(
        title=f"{name} loads another version of {library} than it was built for",
        explanation=f"The copy that is found first lacks the symbol {symbol[:60]}.",
        fix="Take other CUDA, NCCL or runtime installations out of LD_LIBRARY_PATH and LD_PRELOAD, and reinstall "
        f"{name} with the dependency versions that it pins.",
        evidence=[*seen, *(each.evidence for each in packages if each)],
    )
