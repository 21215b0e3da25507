"""Kernels are compiled at start-up, and a tool that this needs is missing or too old.

Triton kernels and `torch.compile` need a C compiler and Python's headers. FlashInfer and DeepGEMM need `nvcc` and
`ninja`. Slim images and CUDA runtime images have none of them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort, marked, stopped_by
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

TOOL_MISSING = Message(
    Wording("Failed to find C compiler", pattern="(?P<tool>C compiler)"),
    Wording("No working C++ compiler found", pattern=r"(?P<tool>C\+\+ compiler)"),
    Wording("Python.h: No such file or directory", pattern=r"(?P<tool>Python\.h)"),
    Wording("cannot find -lcuda", pattern=r"(?P<tool>-lcuda\b)"),
    Wording("Ninja is required to load", pattern="(?P<tool>Ninja)"),
    Wording("No such file or directory: 'ninja'", pattern="(?P<tool>ninja)"),
    Wording("Could not find nvcc", pattern="(?P<tool>nvcc)"),
    Wording("nvcc: not found", pattern="(?P<tool>nvcc)"),
    Wording("nvcc: No such file or directory", pattern="(?P<tool>nvcc)"),
    Wording("CUDA_HOME environment variable is not set", pattern="(?P<tool>CUDA_HOME)"),
    Wording("cannot execute 'cc1plus'", pattern="(?P<tool>cc1plus)"),
    Wording("nvcc'", pattern=r"No such file or directory: '[\w./-]*(?P<tool>nvcc)'"),
    Wording("fatal error: cu", pattern=r"fatal error: (?P<tool>cu[\w/]+\.h): No such file"),
)
NVCC_TOO_OLD = Message(
    Wording("Unsupported gpu architecture '", then=r"compute_(?P<target>\d+\w?)'"),
    Wording("is not defined for option 'gpu-name'", pattern=r"'sm_(?P<target>\d+\w?)'"),
)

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
    examples=[
        Example(
            "RuntimeError: Failed to find C compiler. Please specify via CC environment variable.",
            expect="Kernels cannot be compiled, for lack of a C and C++ compiler",
        ),
        Example(
            "/tmp/a/main.c:5:10: fatal error: Python.h: No such file or directory",
            expect="Kernels cannot be compiled, for lack of Python's headers (Python.h)",
        ),
        Example(
            "RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist",
            expect="compiled, for lack of the CUDA toolkit (nvcc and its headers)",
        ),
        Example(
            "FileNotFoundError: [Errno 2] No such file or directory: 'ninja'",
            expect="Kernels cannot be compiled, for lack of ninja",
        ),
        Example(
            "nvcc fatal   : Unsupported gpu architecture 'compute_120a'",
            expect="The CUDA compiler in use does not know this GPU's architecture",
        ),
        Example(
            "subprocess.CalledProcessError: Command '['/usr/bin/gcc', '/tmp/a/cuda_utils.c', '-O3']' returned non-zero",
            expect="gcc failed to build the launcher for Triton kernels",
        ),
        Example(
            "UserWarning: No ccache found. Please be aware that recompiling all source files may be required.",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, TOOL_MISSING):
        tool, fix = _TOOLS.get(seen[0].details["tool"].lower(), _TOOLKIT)
        title = f"Kernels cannot be compiled, for lack of {tool}"
        yield error(title=title, explanation=_WHEN, fix=fix, evidence=seen, folds=marked(subject, "launcher"))
    elif seen := stopped_by(subject, NVCC_TOO_OLD):
        target = seen[0].details["target"]
        yield error(
            title=f"The CUDA compiler in use does not know this GPU's architecture, sm_{target}",
            explanation=f"{_WHEN} Hopper needs CUDA 12, Blackwell 12.8 or later, and CUDA 13 dropped everything before "
            "Turing.",
            fix="Install a CUDA toolkit that supports it, and point CUDA_HOME and PATH at it. For Triton kernels, set "
            "TRITON_PTXAS_PATH to its ptxas.",
            evidence=seen,
        )
    elif seen := last_resort(subject, "launcher"):
        yield error(
            certainty=LIKELY,
            title="gcc failed to build the launcher for Triton kernels, most likely for lack of Python's headers",
            explanation=_WHEN,
            fix="Install python3-dev for the Python version in use, and build-essential. If the compiler says that it "
            "cannot find -lcuda, add /usr/local/cuda/lib64/stubs to LIBRARY_PATH.",
            evidence=seen,
        )
