"""The KV cache is FP8, and the checkpoint has no scales for it.

A scale of 1.0 is then used. Most models lose little, but one with large keys or values clips, and its output worsens
on long prompts.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import INFO, WARNING, Example, Message, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key

UNIT_CACHE_SCALES = Message(
    "Using KV cache scaling factor 1.0 for fp8_e4m3", "Using FP8 KV cache but no scaling factors provided", fails=False
)

_SERVE = "vllm serve a/b --kv-cache-dtype fp8\n"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _SERVE + "WARNING Using KV cache scaling factor 1.0 for fp8_e4m3.",
            expect="The FP8 KV cache uses a scale of 1.0, since the checkpoint has none",
        ),
        Example(_SERVE, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if lines := subject.symptoms(UNIT_CACHE_SCALES):
        yield Problem(
            severity=WARNING if subject.deployment.outputs else INFO,
            title="The FP8 KV cache uses a scale of 1.0, since the checkpoint has none",
            explanation="Keys and values beyond FP8's range are clipped, which can cost accuracy or garble the output.",
            fix=f"If the output is worse than without it, set {subject.spell(Key.KV_DTYPE)} to auto, which halves the "
            "cache's tokens, or use a checkpoint that was calibrated with KV cache scales.",
            evidence=[*lines, subject.facts.stated(Key.KV_DTYPE)],
        )
