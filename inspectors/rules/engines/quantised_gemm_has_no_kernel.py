"""No matrix kernel for the engine's quantisation runs on this GPU, at this shape or with this group size.

The build only warns that it found no valid GEMM config, and may write an engine that fails on its first prompt.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import failed
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_QUANTISE = "python quantize.py --model_dir m --qformat "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_QUANTISE + "int4_awq --awq_block_size 256", expect="The AWQ group size is neither 64 nor 128"),
        Example(
            failed("No valid weight only groupwise GEMM tactic(It is usually caused by"),
            expect="No matrix kernel for the engine's quantisation runs on this GPU at",
        ),
        Example(
            failed("Can't free tmp workspace for GEMM tactics profiling."),
            expect="No matrix kernel for the engine's quantisation runs on this GPU at",
        ),
        Example(_QUANTISE + "int4_awq --awq_block_size 64", expect=None),
        Example(_QUANTISE + "nvfp4 --awq_block_size 16", expect=None),
    ],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1547",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1182",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1235",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1739",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.NO_GEMM_TACTIC)
