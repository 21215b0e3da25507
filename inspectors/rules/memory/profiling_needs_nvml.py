"""The runtime sizes its KV cache from NVML's memory figures, and this GPU gives none.

A GPU that shares the system's RAM, such as a Jetson's or a DGX Spark's, refuses that query. FastDeploy makes it unless
the number of blocks is given. The prediction follows from its source, and has not been seen on such a device.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.hardware import gpu_memory, is_unified
from inspectors.diagnosis.context.tracebacks import raised_at
from inspectors.diagnosis.examples.features import fastdeploy
from inspectors.diagnosis.examples.memory import gpus
from inspectors.diagnosis.rule import CERTAIN, ERROR, POSSIBLE, WARNING, Example, Message, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import ceil_div
from inspectors.facts.versions import Span

# a source line of a traceback
ASKING_NVML = Message("_run_meminfo = pynvml.nvmlDeviceGetMemoryInfo(", runtime="fastdeploy", fails=False)
MEASURES_THROUGH_NVML = {"fastdeploy": Span()}

_SPARK = gpus(name="NVIDIA GB10", total_mib=122570)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            {"go.sh": fastdeploy("--max-model-len 8192"), "gpus.txt": _SPARK},
            expect="which skips profiling: 1040 hold 8 sequences of 8,192 tokens",
        ),
        Example(
            "    before_run_meminfo = pynvml.nvmlDeviceGetMemoryInfo(handle)\npynvml.NVMLError_NotSupported: Not "
            "Supported",
            expect="which skips profiling",
        ),
        Example({"go.sh": fastdeploy("--num-gpu-blocks-override 2048"), "gpus.txt": _SPARK}, expect=None),
        Example({"go.sh": fastdeploy(), "gpus.txt": gpus()}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, raised_at(subject, ASKING_NVML, "NotSupported")
    profiles = Key.SETTINGS_FILE in facts and not (facts.stated(Key.FORCED_BLOCKS) or facts.unknown(Key.FORCED_BLOCKS))
    untried = not subject.started and Key.POOL_BLOCKS not in facts
    if not (seen or (subject.has(MEASURES_THROUGH_NVML) and profiles and untried and is_unified(subject))):
        return
    length, size, batch = map(facts.count, (Key.MAX_SEQ_LEN, Key.BLOCK_SIZE, Key.MAX_BATCH_SIZE))
    blocks = batch * (ceil_div(length, size) + 2) if length and size and batch and profiles else None
    enough = f": {blocks} hold {batch} sequences of {length:,} tokens, if the RAM allows" if blocks else ""
    yield Problem(
        severity=ERROR if seen else WARNING,
        certainty=CERTAIN if seen else POSSIBLE,
        title=f"{subject.runtime} sizes its KV cache from NVML's memory figures, which this GPU does not give",
        explanation="A GPU that shares the system's RAM refuses that query, so the worker stops in its profiling run.",
        fix=f"Set {subject.spell(Key.FORCED_BLOCKS)}, which skips profiling{enough}.",
        evidence=[*seen, gpu_memory(subject)],
    )
