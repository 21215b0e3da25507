"""A shared library that the runtime links against is not installed, or not on the loader's path.

The library's name says what is missing: the driver, a CUDA or TensorRT release that differs from the installed one, or
a system package.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.environment import OPERATORS_MISSING
from inspectors.diagnosis.symptoms.host import NO_GPU
from inspectors.facts.settings import Origin
from inspectors.facts.topics.host import HostKey

_NOT_OPENED = r"(?<![\w.+-])(?P<library>[\w.+-]{1,80}\.so[\d.]{0,12}): cannot open shared object"
LIBRARY_MISSING_WARNING = Message(
    Wording("Failed to import from vllm._C", pattern=_NOT_OPENED),
    Wording("model_executor.ops.gpu import failed", pattern=_NOT_OPENED),
    fails=False,
)
LIBRARY_MISSING = Message(
    Wording("cannot open shared object file", pattern=_NOT_OPENED, not_warning=True, generic=True),
    Wording("cannot load MPI library", pattern="(?P<library>MPI)"),
    Wording("libcuda.so cannot found", pattern=r"(?P<library>libcuda\.so)"),
    Wording("The third-party dynamic library (", then=r"(?P<library>lib[\w.]+)\)"),
    Wording("Cannot load cudnn shared library", pattern="(?P<library>cudnn)"),
)

_ADD_TO_PATH = "add its folder to LD_LIBRARY_PATH"
_MISSING = "ImportError: {}: cannot open shared object file: No such file or directory\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_MISSING.format("libcudart.so.13"), expect="the CUDA 13 build of PyTorch"),
        Example(_MISSING.format("libcuda.so.1"), expect="--gpus all"),
        Example(_MISSING.format("libtensorrt_llm.so"), expect="Install the built wheel"),
        Example(_MISSING.format("libnvinfer.so.10"), expect="Install that TensorRT version"),
        Example(_MISSING.format("libcudnn.so.9"), expect="Install that cuDNN version"),
        Example(_MISSING.format("libmpi.so.40"), expect="libopenmpi-dev"),
        Example(_MISSING.format("libpython3.10.so.1.0"), expect="Install the libpython package"),
        Example(_MISSING.format("libnuma.so.1"), expect="apt-get install libnuma1"),
        Example(_MISSING.format("libGL.so.1"), expect="opencv-python-headless"),
        Example(_MISSING.format("libibverbs.so.1"), expect="apt-get install libibverbs1"),
        Example(_MISSING.format("libgomp.so.1"), expect="apt-get install libgomp1"),
        Example(_MISSING.format("libtorch_cuda.so"), expect="Install the CUDA build"),
        Example(_MISSING.format("libnccl.so.2"), expect="Reinstall the framework"),
        Example(_MISSING.format("libsndfile.so.1"), expect="The shared library libsndfile.so.1 is missing"),
        Example(
            "WARNING Failed to import from vllm._C with ImportError('libcudart.so.12: cannot open shared object file')",
            expect="The shared library libcudart.so.12 is missing",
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
    found = stopped_by(subject, LIBRARY_MISSING, LIBRARY_MISSING_WARNING, OPERATORS_MISSING, *NO_GPU)
    if not (seen := [each for each in found if each.message in (LIBRARY_MISSING, LIBRARY_MISSING_WARNING)]):
        return
    library, torch_cuda = seen[0].details["library"], None
    if needed := re.match(r"lib(?:cudart|cublas|cublasLt|nvrtc|nvJitLink|cupti)\.so\.(\d\d)", library):
        why = f"A wheel here was built for CUDA {needed[1]}, and that version's libraries are not found."
        if torch_cuda := subject.facts.get(HostKey.TORCH_CUDA):
            why += f" PyTorch is built for CUDA {torch_cuda}."
        fix = (
            "Install the runtime, its kernel packages and PyTorch for one CUDA version, in a fresh environment: either "
            f"the CUDA {needed[1]} build of PyTorch, or the runtime's wheel for the CUDA that you have. If CUDA "
            f"{needed[1]} is installed, {_ADD_TO_PATH}."
        )
    else:
        why, fix = _origin_and_fix(library)
    yield error(
        certainty=CERTAIN if any(each.message is LIBRARY_MISSING for each in seen) else LIKELY,
        title=f"The shared library {library} is missing, or is not on the library path",
        explanation=why,
        fix=fix,
        evidence=[*seen, torch_cuda, subject.settings.get("LD_LIBRARY_PATH", Origin.ENVIRONMENT)],
        folds=subject.symptoms(OPERATORS_MISSING, *NO_GPU),
    )


def _origin_and_fix(library: str) -> tuple[str, str]:
    if library.startswith(("libcuda.so", "libnvidia-ml.so")):
        why = "It belongs to the NVIDIA driver, and comes from the host, not from pip or the image."
        fix = (
            "Start the container with --gpus all, or install the driver. If nvidia-smi works there, add the driver's "
            "folder (often /usr/local/nvidia/lib64) to LD_LIBRARY_PATH and run ldconfig."
        )
    elif library.startswith(("libnvinfer_plugin_tensorrt_llm", "libtensorrt_llm", "libth_common")):
        why = (
            "It is compiled with TensorRT-LLM, so the package was not built, or a source checkout is imported instead."
        )
        fix = "Install the built wheel and run from outside the checkout, or add tensorrt_llm/libs to LD_LIBRARY_PATH."
    elif library.startswith(("libnvinfer", "libnvonnxparser")):
        why = "It belongs to TensorRT, and the number in its name is the major version that is needed."
        fix = (
            f"Install that TensorRT version and {_ADD_TO_PATH} (in NVIDIA's images, /usr/local/tensorrt/lib). Do "
            f"not overwrite the image's LD_LIBRARY_PATH."
        )
    elif library.startswith(("libcudnn", "cudnn")):
        why = "It belongs to cuDNN, and the number in its name is the major version that is needed."
        fix = f"Install that cuDNN version (pip's nvidia-cudnn package for your CUDA), and {_ADD_TO_PATH}."
    elif library.startswith(("libmpi", "MPI")):
        why = "It belongs to Open MPI, which pip does not install."
        fix = (
            f"Run apt-get install libopenmpi-dev openmpi-bin, or {_ADD_TO_PATH} (in NVIDIA's images, "
            f"/opt/hpcx/ompi/lib)."
        )
    elif library.startswith("libpython"):
        why = "This Python was built without its shared library, or keeps it where the loader does not look."
        fix = f"Install the libpython package of that version, or {_ADD_TO_PATH} (under conda, $CONDA_PREFIX/lib)."
    elif library.startswith(("libGL.", "libglib", "libgthread", "libxcb")):
        why, fix = "OpenCV's desktop build needs it.", "Install opencv-python-headless instead."
    elif library.startswith("libnuma"):
        why, fix = "It is a system package.", "Run apt-get install libnuma1 (numactl-libs on RHEL)."
    elif library.startswith(("libibverbs", "librdmacm")):
        why, fix = "It is a system package.", "Run apt-get install libibverbs1 librdmacm1."
    elif library.startswith("libgomp"):
        why, fix = "It is a system package.", "Run apt-get install libgomp1."
    elif library.startswith(("libtorch", "libc10")):
        why = "It belongs to PyTorch's CUDA build, so PyTorch is missing or is the CPU build."
        fix = "Install the CUDA build of the torch version that the runtime pins."
    elif library.startswith(("libcu", "libnv", "libnccl")):
        why = "It is one of the CUDA libraries that PyTorch's or Paddle's nvidia-* wheels bring."
        fix = (
            f"Reinstall the framework with its dependencies, for the CUDA version that the runtime needs, or "
            f"{_ADD_TO_PATH}."
        )
    else:
        why = "The loader searches LD_LIBRARY_PATH and ldconfig's folders."
        fix = f"Install the package that has it, or {_ADD_TO_PATH}."
    return why, fix
