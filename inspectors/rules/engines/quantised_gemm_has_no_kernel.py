"""No matrix kernel for the engine's quantisation runs on this GPU, at this shape or with this group size.

The build only warns that it found no valid GEMM config, and may write an engine that fails on its first prompt.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import failed
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_QUANTISE = "python quantize.py --model_dir m --qformat "


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _QUANTISE + "int4_awq --awq_block_size 256",
        failed("No valid weight only groupwise GEMM tactic(It is usually caused by"),
        failed("Can't free tmp workspace for GEMM tactics profiling."),
    ],
    silent=[_QUANTISE + "int4_awq --awq_block_size 64", _QUANTISE + "nvfp4 --awq_block_size 16"],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1547",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1182",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1235",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1739",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, EngineSign.NO_GEMM_TACTIC)
