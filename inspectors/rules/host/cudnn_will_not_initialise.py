"""cuDNN fails to start, and does not say why.

It starts at the first convolution, which in a language model's server is usually in the image or audio encoder. Reports
trace the error either to a GPU that is full by then, or to CUDA libraries that do not match PyTorch's.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, error, rule

_REFUSAL = "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_REFUSAL, expect="cuDNN cannot initialise: either the GPU is full"),
        Example("RuntimeError: CUDA error: out of memory\n" + _REFUSAL, expect=None),
    ],
    sources=[f"https://github.com/haotian-liu/LLaVA/issues/{number}" for number in (392, 458)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := last_resort(subject, "cudnn_refused"):
        yield error(
            certainty=POSSIBLE,
            title="cuDNN cannot initialise: either the GPU is full, or its libraries do not match PyTorch's",
            explanation="The error is the same for both. The GPU's free memory at that moment tells them apart.",
            fix="Watch nvidia-smi while it fails. If the GPU is full, lower the server's memory fraction, which "
            "shrinks the KV cache. If not, unset LD_LIBRARY_PATH and install PyTorch again in a fresh environment.",
            evidence=seen,
        )
