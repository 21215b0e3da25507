"""Kernels are compiled at start-up, and a tool that this needs is missing or too old.

Triton kernels and `torch.compile` need a C compiler and Python's headers. FlashInfer and DeepGEMM need `nvcc` and
`ninja`. Slim images and CUDA runtime images have none of them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort, marked, stopped_by
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.environment import EnvSign

_TOOLKIT = (
    "the CUDA toolkit (nvcc and its headers)",
    "Install the CUDA toolkit of PyTorch's CUDA version and set CUDA_HOME, or use a CUDA devel image. For FlashInfer, "
    "the prebuilt flashinfer-jit-cache package avoids compiling.",
)
_COMPILER = ("a C and C++ compiler", "Run apt-get install build-essential, or set CC and CXX to installed compilers.")
_TOOLS = {
    **dict.fromkeys(("c compiler", "c++ compiler", "cc1plus"), _COMPILER),
    "python.h": ("Python's headers (Python.h)", "Run apt-get install python3-dev, for the Python version in use."),
    "ninja": ("ninja", "Run pip install ninja, and put the environment's bin folder on PATH."),
    "-lcuda": (
        "libcuda.so to link against",
        "Add /usr/local/cuda/lib64/stubs to LIBRARY_PATH, or link libcuda.so to the driver's libcuda.so.1.",
    ),
}
_WHEN = "Kernels are compiled just in time (JIT) on first use, so the machine that serves needs build tools."


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "RuntimeError: Failed to find C compiler. Please specify via CC environment variable.",
        "/tmp/a/main.c:5:10: fatal error: Python.h: No such file or directory",
        "RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist",
        "FileNotFoundError: [Errno 2] No such file or directory: 'ninja'",
        "nvcc fatal   : Unsupported gpu architecture 'compute_120a'",
        "subprocess.CalledProcessError: Command '['/usr/bin/gcc', '/tmp/a/cuda_utils.c', '-O3']' returned non-zero",
    ],
    silent=["UserWarning: No ccache found. Please be aware that recompiling all source files may be required."],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, EnvSign.TOOL_MISSING):
        tool, fix = _TOOLS.get(seen[0].details["tool"].lower(), _TOOLKIT)
        title = f"Kernels cannot be compiled, for lack of {tool}"
        yield Alarm(ERROR, CERTAIN, title, _WHEN, fix, seen, folds=marked(subject, "launcher"))
    elif seen := stopped_by(subject, EnvSign.NVCC_TOO_OLD):
        target = seen[0].details["target"]
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The CUDA compiler in use does not know this GPU's architecture, sm_{target}",
            f"{_WHEN} Hopper needs CUDA 12, Blackwell 12.8 or later, and CUDA 13 dropped everything before Turing.",
            "Install a CUDA toolkit that supports it, and point CUDA_HOME and PATH at it. For Triton kernels, set "
            "TRITON_PTXAS_PATH to its ptxas.",
            seen,
        )
    elif seen := last_resort(subject, "launcher"):
        yield Alarm(
            ERROR,
            LIKELY,
            "gcc failed to build the launcher for Triton kernels, most likely for lack of Python's headers",
            _WHEN,
            "Install python3-dev for the Python version in use, and build-essential. If the compiler says that it "
            "cannot find -lcuda, add /usr/local/cuda/lib64/stubs to LIBRARY_PATH.",
            seen,
        )
