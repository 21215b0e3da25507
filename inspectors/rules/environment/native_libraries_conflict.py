"""Two native libraries in the process get in each other's way.

Conda's MKL refuses PyTorch's OpenMP library, a library that is loaded late finds no room for its thread-local storage,
or a system cuDNN or cuBLAS is found ahead of PyTorch's own.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort, stopped_by
from inspectors.diagnosis.rule import POSSIBLE, Example, Message, Problem, Scope, Subject, Wording, error, rule

OPENMP_CLASH = Message("MKL_THREADING_LAYER=INTEL is incompatible with")
STATIC_TLS_FULL = Message(Wording("cannot allocate memory in static TLS block", not_warning=True))
OTHER_CUDNN = Message("cuDNN version incompatibility: PyTorch was compiled")

_CURES = {
    OPENMP_CLASH: (
        "Conda's MKL and PyTorch use OpenMP libraries that conflict",
        "mkl-service stops any subprocess in which libgomp was loaded first.",
        "Set MKL_THREADING_LAYER=GNU or MKL_SERVICE_FORCE_INTEL=1, or install NumPy with pip in place of conda's.",
    ),
    STATIC_TLS_FULL: (
        "A library is loaded too late to get static thread-local storage (TLS)",
        "The room for it is fixed when the process starts. This is common with libgomp on ARM, as on Jetson.",
        "Set LD_PRELOAD to the full path of the library that the error names.",
    ),
    OTHER_CUDNN: (
        "Another cuDNN version is loaded ahead of the one that PyTorch comes with",
        "LD_LIBRARY_PATH is searched before PyTorch's own libraries.",
        "Take the other cuDNN's folder out of LD_LIBRARY_PATH.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Error: mkl-service + Intel(R) MKL: MKL_THREADING_LAYER=INTEL is incompatible with libgomp.so.1 library.",
            expect="Conda's MKL and PyTorch use OpenMP libraries that conflict",
        ),
        Example(
            "ImportError: /usr/lib/aarch64-linux-gnu/libgomp.so.1: cannot allocate memory in static TLS block",
            expect="A library is loaded too late to get static thread-local storage (TLS)",
        ),
        Example(
            "RuntimeError: cuDNN version incompatibility: PyTorch was compiled  against (9, 1, 0) but found (8, 9, 7).",
            expect="Another cuDNN version is loaded ahead of the one that PyTorch comes",
        ),
        Example(
            "RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx( handle, opa",
            expect="cuBLAS refuses an ordinary matrix product",
        ),
        Example("ValueError: x\nUserWarning: libgomp.so.1: cannot allocate memory in static TLS block", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/35608"],
)
def check(subject: Subject) -> Iterator[Problem]:
    for sign, (title, why, fix) in _CURES.items():
        if seen := stopped_by(subject, sign):
            yield error(title=title, explanation=why, fix=fix, evidence=seen)
    if seen := last_resort(subject, "cublas_refused"):
        yield error(
            certainty=POSSIBLE,
            title="cuBLAS refuses an ordinary matrix product, most often because two versions of it are mixed",
            explanation="A system CUDA on LD_LIBRARY_PATH supplies one of its libraries, and PyTorch's wheels the "
            "other.",
            fix="Unset LD_LIBRARY_PATH, or install the PyTorch build and nvidia-cublas package of the system's CUDA "
            "version.",
            evidence=seen,
        )
