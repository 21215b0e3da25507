"""Any runtime: Python's imports, the dynamic loader, and the compilers that kernels are built with at run time."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.common.signatures import vague
from inspectors.runtimes.signature import Signature, harmless
from inspectors.runtimes.topic import Topic

_LOADER = (
    *vague("cublas_refused", "CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx"),
    Signature("No module named 'common_ops'", sign=Sign.FOLLOW_ON),
)
_IMPORTS = (
    harmless(
        "Ops of fastdeploy.", "Operators for other hardware are not in this build.", r"ops\.(?!gpu)\w+ import failed"
    ),
    harmless("Failed to import Triton kernels", "Only optional MoE kernels are left out.", r"triton_kernels"),
    harmless("Ignore import error when loading", "A model that is not being served lacks an optional dependency."),
)
_TOOLS = (
    # Triton compiles a small launcher, and hides the compiler's own message.
    Signature("cuda_utils.c", r"(?P<launcher>CalledProcessError): Command '\['[\w/.-]*cc'", Sign.ERROR),
)

TOPIC = Topic(
    (
        *_LOADER,
        *_IMPORTS,
        *_TOOLS,
    )
)
