"""Any runtime: failures of torch.compile, kernel builds and CUDA graph capture. A more exact cause outranks them."""

from inspectors.runtimes.common.signatures import vague
from inspectors.runtimes.topic import Topic

_GRAPHS = (
    "operation not permitted when stream is capturing",
    "operation failed due to a previous error during capture",
    "operation would make the legacy stream depend on a capturing",
    "Capture cuda graph failed: ",
    "Capture CUDA graph failed: ",
)
_COMPILER = (
    *(f"torch._dynamo.exc.{name}: " for name in ("BackendCompilerFailed", "Unsupported", "InternalTorchDynamoError")),
    "torch._inductor.exc.InductorError: ",
    "torch._inductor.exc.LoweringException: ",
)
_KERNELS = ("Ninja build failed", "Error: Error building extension '")

TOPIC = Topic(
    (
        *vague("graph_failed", *_GRAPHS),
        *vague("compile_failed", *_COMPILER),
        *vague("jit_failed", *_KERNELS),
    )
)
