"""A shared library that the runtime links against is not installed, or not on the loader's path.

The library's name says what is missing: the driver, a CUDA or TensorRT release that differs from the installed one, or
a system package.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import NO_GPU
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
from inspectors.diagnosis.symptoms.environment import OPERATORS_MISSING
from inspectors.facts.settings import Origin
from inspectors.facts.topics.host import HostKey

LIBRARY_MISSING = Message(
    Wording(
        "Failed to import from vllm._C",
        pattern=r"(?<![\w.+-])(?P<shared_object>[\w.+-]{1,80}\.so[\d.]{0,12}): cannot open shared object",
    ),
    Wording(
        "model_executor.ops.gpu import failed",
        pattern=r"(?<![\w.+-])(?P<shared_object>[\w.+-]{1,80}\.so[\d.]{0,12}): cannot open shared object",
    ),
    fails=False,
)
LIBRARY_MISSING_MESSAGE = Message(
    Wording(
        "cannot open shared object file",
        pattern=r"(?<![\w.+-])(?P<shared_object>[\w.+-]{1,80}\.so[\d.]{0,12}): cannot open shared object",
        not_warning=True,
        generic=True,
    ),
    Wording("DLL load failed while importing ", then=r"(?P<shared_object>\w+)(?P<importer>)", not_warning=True),
    Wording("Error: Could not find: ", pattern=r"find: (?P<shared_object>[\w.-]+\.dll)"),
    Wording("cannot load MPI library", pattern="(?P<shared_object>MPI)"),
    Wording("libcuda.so cannot found", pattern=r"(?P<shared_object>libcuda\.so)"),
    Wording("The third-party dynamic library (", then=r"(?P<shared_object>lib[\w.]+)\)"),
    Wording("Cannot load cudnn shared library", pattern="(?P<shared_object>cudnn)"),
)

_CUDA = r"lib(?:cudart|cublas|cublasLt|nvrtc|nvJitLink|cupti)\.so\.(\d\d)"
_PATH = "add its folder to LD_LIBRARY_PATH"
_ON_WINDOWS = (
    "Add the lib folder of that TensorRT version, and the bin folders of CUDA and cuDNN, to PATH. Install the PyTorch "
    "build that the runtime pins, and for TensorRT-LLM also Microsoft MPI."
)
_CURES = (
    (r".*\.dll$", "Its name says which package and major version it belongs to.", _ON_WINDOWS),
    (
        r"lib(?:cuda|nvidia-ml)\.so",
        "It belongs to the NVIDIA driver, and comes from the host, not from pip or the image.",
        "Start the container with --gpus all, or install the driver. If nvidia-smi works there, add the driver's "
        "folder (often /usr/local/nvidia/lib64) to LD_LIBRARY_PATH and run ldconfig.",
    ),
    (
        r"libnvinfer_plugin_tensorrt_llm|libtensorrt_llm|libth_common",
        "It is compiled with TensorRT-LLM, so the package was not built, or a source checkout is imported instead.",
        "Install the built wheel and run from outside the checkout, or add tensorrt_llm/libs to LD_LIBRARY_PATH.",
    ),
    (
        r"libnv(?:infer|onnxparser)",
        "It belongs to TensorRT, and the number in its name is the major version that is needed.",
        f"Install that TensorRT version and {_PATH} (in NVIDIA's images, /usr/local/tensorrt/lib). Do not overwrite "
        "the image's LD_LIBRARY_PATH.",
    ),
    (
        r"(?:lib)?cudnn",
        "It belongs to cuDNN, and the number in its name is the major version that is needed.",
        f"Install that cuDNN version (pip's nvidia-cudnn package for your CUDA), and {_PATH}.",
    ),
    (
        r"libmpi|MPI",
        "It belongs to Open MPI, which pip does not install.",
        f"Run apt-get install libopenmpi-dev openmpi-bin, or {_PATH} (in NVIDIA's images, /opt/hpcx/ompi/lib).",
    ),
    (
        r"libpython",
        "This Python was built without its shared library, or keeps it where the loader does not look.",
        f"Install the libpython package of that version, or {_PATH} (under conda, $CONDA_PREFIX/lib).",
    ),
    (r"libnuma", "It is a system package.", "Run apt-get install libnuma1 (numactl-libs on RHEL)."),
    (
        r"libGL\.|libg(?:lib|thread)|libxcb",
        "OpenCV's desktop build needs it.",
        "Install opencv-python-headless instead.",
    ),
    (r"libibverbs|librdmacm", "It is a system package.", "Run apt-get install libibverbs1 librdmacm1."),
    (r"libgomp", "It is a system package.", "Run apt-get install libgomp1."),
    (
        r"libtorch|libc10",
        "It belongs to PyTorch's CUDA build, so PyTorch is missing or is the CPU build.",
        "Install the CUDA build of the torch version that the runtime pins.",
    ),
    (
        r"lib(?:cu|nv|nccl)",
        "It is one of the CUDA libraries that PyTorch's or Paddle's nvidia-* wheels bring.",
        f"Reinstall the framework with its dependencies, for the CUDA version that the runtime needs, or {_PATH}.",
    ),
    (
        "",
        "The loader searches LD_LIBRARY_PATH and ldconfig's folders.",
        f"Install the package that has it, or {_PATH}.",
    ),
)
_MISSING = "ImportError: {}: cannot open shared object file: No such file or directory\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        *map(
            Example,
            [
                *map(
                    _MISSING.format,
                    ("libcudart.so.13", "libcuda.so.1", "libnvinfer.so.10", "libmpi.so.40", "libfoo.so"),
                ),
                "ImportError: DLL load failed while importing tensorrt: The specified module could not be found.",
                "FileNotFoundError: Could not find: nvonnxparser_10.dll. Is it on your PATH?",
                "WARNING Failed to import from vllm._C with ImportError('libcudart.so.12: cannot open shared object "
                "file')",
            ],
            [
                "The shared library libcudart.so.13 is missing",
                "The shared library libcuda.so.1 is missing",
                "The shared library libnvinfer.so.10 is missing",
                "The shared library libmpi.so.40 is missing",
                "The shared library libfoo.so is missing, or is not on the library path",
                "A DLL that the module tensorrt needs is missing",
                "The shared library nvonnxparser_10.dll is missing",
                "The shared library libcudart.so.12 is missing",
            ],
        ),
        Example("h:1:1 [0] NCCL INFO NET/Plugin : dlerror=libnccl-net.so: cannot open shared object file", expect=None),
        Example("ValueError: x\nUserWarning: libjpeg.so.9: cannot open shared object file", expect=None),
    ],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/6102",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/9318",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, LIBRARY_MISSING_MESSAGE, LIBRARY_MISSING, OPERATORS_MISSING, *NO_GPU)
    seen = [each for each in seen if "shared_object" in each.details]
    if not seen:
        return
    library, torch = seen[0].details["shared_object"], subject.facts.get(HostKey.TORCH_CUDA)
    why, fix = next((why, fix) for pattern, why, fix in _CURES if re.match(pattern, library))
    if needed := re.match(_CUDA, library):
        why = f"A wheel here was built for CUDA {needed[1]}, and that version's libraries are not found." + (
            f" PyTorch is built for CUDA {torch}." if torch else ""
        )
        fix = (
            "Install the runtime, its kernel packages and PyTorch for one CUDA version, in a fresh environment: either "
            f"the CUDA {needed[1]} build of PyTorch, or the runtime's wheel for the CUDA that you have. If CUDA "
            f"{needed[1]} is installed, {_PATH}."
        )
    title = f"The shared library {library} is missing, or is not on the library path"
    if "importer" in seen[0].details:
        title = f"A DLL that the module {library} needs is missing, or is of another version"
        why, fix = "Windows names the module that was being imported, and not the DLL.", _ON_WINDOWS
    yield error(
        certainty=CERTAIN if any(each.sign.fails for each in seen) else LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, torch if needed else None, subject.settings.get("LD_LIBRARY_PATH", Origin.ENVIRONMENT)],
        folds=subject.symptoms(OPERATORS_MISSING, *NO_GPU),
    )
