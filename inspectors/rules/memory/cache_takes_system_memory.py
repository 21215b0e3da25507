"""On a GPU that shares the system's RAM, an unset fraction takes nearly all of it.

vLLM from 0.34 grows its KV cache into whatever is free. On a Jetson or a DGX Spark that is the memory of every other
program too.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import GROWS_INTO_FREE_MEMORY
from inspectors.diagnosis.context.memory.hardware import gpu_memory, is_unified
from inspectors.diagnosis.examples.memory import gpus
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key

_LAUNCH = "pip install vllm==0.35.0\nvllm serve org/model --port 8000"
_SPARK = gpus(name="NVIDIA GB10", total_mib=122570)


@rule(
    Scope.ENGINE,
    examples=[
        Example({"go.sh": _LAUNCH, "gpus.txt": _SPARK}, expect="With no memory fraction set"),
        Example({"go.sh": _LAUNCH, "gpus.txt": gpus()}, expect=None),
        Example({"go.sh": _LAUNCH.replace("35", "30"), "gpus.txt": _SPARK}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, keys = subject.facts, (Key.FRACTION, Key.FORCED_BYTES, Key.FORCED_BLOCKS)
    unset = Key.SETTINGS_FILE in facts and not facts.unknown(*keys) and not any(map(facts.stated, keys))
    if unset and subject.has(GROWS_INTO_FREE_MEMORY) and is_unified(subject):
        yield warning(
            certainty=POSSIBLE,
            title="With no memory fraction set, the KV cache takes nearly all the RAM that this GPU shares with the "
            "system",
            explanation="Little is left for other programs, so the machine may swap, freeze or kill the server.",
            fix=f"Set {subject.spell(Key.FRACTION)} to 0.7, or as low as the model and the load allow.",
            evidence=[gpu_memory(subject)],
            patch=subject.set(Key.FRACTION, 0.7),
        )
