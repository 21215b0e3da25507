"""Capturing CUDA graphs, or compiling the model with torch.compile, failed.

Both are optimisations, so the server can run without them. Both also wrap other errors, such as a lack of memory or of
a compiler, so this is reported only when the log names no other cause.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import last_resort
from inspectors.diagnosis.examples.features import sglang, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin

CAPTURE_FAILED = Message(
    "operation not permitted when stream is capturing",
    "operation failed due to a previous error during capture",
    "operation would make the legacy stream depend on a capturing",
    "Capture cuda graph failed: ",
    "Capture CUDA graph failed: ",
    last_resort=True,
)
COMPILE_FAILED = Message(
    "torch._dynamo.exc.BackendCompilerFailed: ",
    "torch._dynamo.exc.Unsupported: ",
    "torch._dynamo.exc.InternalTorchDynamoError: ",
    "torch._inductor.exc.InductorError: ",
    "torch._inductor.exc.LoweringException: ",
    last_resort=True,
)

_CAPTURE = "RuntimeError: CUDA error: operation not permitted when stream is capturing\n"
_COMPILE = "torch._dynamo.exc.BackendCompilerFailed: backend='inductor' raised:\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(vllm("--port 8000") + _CAPTURE, expect="Add --enforce-eager, which decodes more slowly"),
        Example(vllm("") + _COMPILE, expect="Add --enforce-eager, which decodes more slowly"),
        Example(
            sglang("--enable-torch-compile") + _COMPILE,
            expect="Remove --enable-torch-compile, which decodes more slowly",
        ),
        Example(_CAPTURE, expect="Run it in eager mode, which decodes more slowly"),
        Example(
            sglang("") + "Exception: Capture cuda graph failed: CUDA out of memory. Tried to allocate 2.00 GiB",
            expect=None,
        ),
        Example(_COMPILE + "RuntimeError: Failed to find C compiler.", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/10416"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if not (seen := last_resort(subject, CAPTURE_FAILED, COMPILE_FAILED)):
        return
    asked = subject.settings.get("enable_torch_compile", Origin.LAUNCH, Origin.LOGGED)
    eager = f"Add {subject.spell(Key.EAGER)}" if subject.can_spell(Key.EAGER) else "Run it in eager mode"
    message = shorten(seen[0].details["message"], 160)
    if seen[0].message is CAPTURE_FAILED:
        title = f"CUDA graph capture failed: {message}"
        why = "The model or one of its kernels does something that a graph cannot record, such as waiting for the GPU."
    else:
        title = f"torch.compile failed on this model: {message}"
        why = "The compiler cannot trace or build part of it, or PyTorch and Triton are not the versions it expects."
        eager = f"Remove {asked.spelling}" if asked and asked.flag else eager
    fix = f"{eager}, which decodes more slowly, or upgrade the runtime."
    yield error(certainty=LIKELY, title=title, explanation=why, fix=fix, evidence=seen)
