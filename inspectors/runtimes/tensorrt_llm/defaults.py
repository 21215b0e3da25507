"""Defaults by version. With no version, those of the newest release that fits the inputs."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Release, release
from inspectors.runtimes.defaults import USUAL, default_facts

NEWEST = "1.2"
_LAST_LEGACY = (0, 7, 1)


def behaves_as(facts: Facts) -> Release:
    return release(facts.version) or (_LAST_LEGACY if Key.RUNTIME_BEFORE in facts else (1, 2, 0))


def is_pytorch(facts: Facts) -> bool:
    return facts.text(Key.BACKEND) == "pytorch"


def defaults(facts: Facts) -> Iterator[Fact]:
    version = behaves_as(facts)
    has_engine = Key.ENGINE_VERSION in facts or Key.ENGINE_PATH in facts or Key.ENGINE_BYTES in facts
    backend = facts.text(Key.BACKEND) or ("engine" if has_engine or version < (1, 0, 0) else "pytorch")
    values = {
        **USUAL,
        Key.BACKEND: backend,
        Key.FRACTION: 0.85 if version < (0, 8, 0) else 0.9,
        Key.BLOCK_SIZE: 128 if version < (0, 10, 0) else 64 if version < (0, 19, 0) else 32,
    }
    if backend == "pytorch":
        values[Key.DTYPE] = "bfloat16"  # for a config that names no type
    yield from default_facts("TensorRT-LLM", facts.version, values)

    # A build command without the flag says that it is off, on the releases where off is the default.
    known = facts.version or Key.RUNTIME_BEFORE in facts
    if (build := facts.get(Key.BUILD_COMMAND)) and known and version < (0, 19, 0):
        yield Fact(Key.PAGED_FMHA, False, Standing.DERIVED, build.evidence)
    # A log gives the number of ranks and not their layout. Tensor parallelism is by far the usual one.
    if (ranks := facts.get(Key.WORLD_SIZE)) and isinstance(ranks.value, int) and Key.PP not in facts:
        yield Fact(Key.TP, ranks.value, Standing.ASSUMED if ranks.value > 1 else Standing.DERIVED, ranks.evidence)
