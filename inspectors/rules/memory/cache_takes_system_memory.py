"""On a GPU that shares the system's RAM, an unset fraction takes nearly all of it.

vLLM from 0.34 grows its KV cache into whatever is free. On a Jetson or a DGX Spark that is the memory of every other
program too.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.hardware import gpu_memory, is_unified
from inspectors.diagnosis.examples.memory import gpus
from inspectors.diagnosis.rule import POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryTrait

_LAUNCH = "pip install vllm==0.35.0\nvllm serve org/model --port 8000"
_SPARK = gpus(name="NVIDIA GB10", total_mib=122570)


@rule(
    Scope.ENGINE,
    fires=[{"go.sh": _LAUNCH, "gpus.txt": _SPARK}],
    silent=[{"go.sh": _LAUNCH, "gpus.txt": gpus()}, {"go.sh": _LAUNCH.replace("35", "30"), "gpus.txt": _SPARK}],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, keys = subject.facts, (Key.FRACTION, Key.FORCED_BYTES, Key.FORCED_BLOCKS)
    unset = Key.SETTINGS_FILE in facts and not facts.unknown(*keys) and not any(map(facts.stated, keys))
    if unset and subject.has(MemoryTrait.GROWS_INTO_FREE_MEMORY) and is_unified(subject):
        yield Alarm(
            WARNING,
            POSSIBLE,
            "With no memory fraction set, the KV cache takes nearly all the RAM that this GPU shares with the system",
            "Little is left for other programs, so the machine may swap, freeze or kill the server.",
            f"Set {subject.spell(Key.FRACTION)} to 0.7, or as low as the model and the load allow.",
            [gpu_memory(subject)],
            subject.set(Key.FRACTION, 0.7),
        )
