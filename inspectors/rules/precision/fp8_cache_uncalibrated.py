"""The KV cache is FP8, and the checkpoint has no scales for it.

A scale of 1.0 is then used. Most models lose little, but one with large keys or values clips, and its output worsens
on long prompts.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, INFO, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionNotice

_SERVE = "vllm serve a/b --kv-cache-dtype fp8\n"


@rule(Scope.ENGINE, fires=[_SERVE + "WARNING Using KV cache scaling factor 1.0 for fp8_e4m3."], silent=[_SERVE])
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(PrecisionNotice.UNIT_CACHE_SCALES):
        yield Alarm(
            # Output is handed over when something is wrong with it.
            WARNING if subject.deployment.outputs else INFO,
            CERTAIN,
            "The FP8 KV cache uses a scale of 1.0, since the checkpoint has none",
            "Keys and values beyond FP8's range are clipped, which can cost accuracy or garble the output.",
            f"If the output is worse than without it, set {subject.spell(Key.KV_DTYPE)} to auto, which halves the "
            "cache's tokens, or use a checkpoint that was calibrated with KV cache scales.",
            [*seen, subject.facts.stated(Key.KV_DTYPE)],
        )
