"""The model runner needs pinned host memory, which the runtime turns off under WSL.

vLLM's V2 model runner keeps its request state in memory that the GPU addresses directly (UVA). Under WSL2 that is
opt-in, so a launch with the defaults fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key

PINNING_OFF = Message("RuntimeError: UVA is not available", runtime="vllm")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("RuntimeError: UVA is not available", expect="The V2 model runner needs pinned memory (UVA)"),
        Example(
            "WARNING Using 'pin_memory=False' as WSL is detected. This may slow down the performance.", expect=None
        ),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/47292", "https://github.com/vllm-project/vllm/pull/47579"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, PINNING_OFF):
        wsl = subject.facts.get(Key.WSL)
        yield error(
            certainty=CERTAIN if wsl else LIKELY,
            title="The V2 model runner needs pinned memory (UVA), which is off by default under WSL2",
            explanation="It keeps its request state in host memory that the GPU addresses directly.",
            fix="Set VLLM_WSL2_ENABLE_PIN_MEMORY=1, or go back to the V1 runner with VLLM_USE_V2_MODEL_RUNNER=0.",
            evidence=[*seen, wsl],
        )
