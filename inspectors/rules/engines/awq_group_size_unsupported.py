"""A checkpoint is quantised with an AWQ group size that TensorRT-LLM has no GEMM kernel for.

The build only warns that it found no valid GEMM config, and writes an engine that fails on its first prompt.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, among, outside
from inspectors.diagnosis.context.tracebacks import other_lines_with
from inspectors.diagnosis.examples.features import failed
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.settings import Origin

REFUSED = Message("Only group size 64 and 128 supported", runtime="tensorrt-llm")

_QUANTISE = "python quantize.py --model_dir m --qformat "


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(_QUANTISE + "int4_awq --awq_block_size 256", expect="The AWQ group size is neither 64 nor 128"),
        Example(
            failed("Only group size 64 and 128 supported for fine grained kernels."), expect="--awq_block_size 128"
        ),
        Example(_QUANTISE + "int4_awq --awq_block_size 64", expect=None),
        Example(_QUANTISE + "nvfp4 --awq_block_size 16", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    given = Setup.of(subject).built("awq_block_size") or subject.settings.get("awq_block_size", Origin.BUILD)
    size = outside(given, "0 64 128")
    awq = among(subject.settings.get("qformat", Origin.BUILD), "int4_awq w4a8_awq")
    if subject.confirmed or (size and awq):
        yield error(
            title="The AWQ group size is neither 64 nor 128, and the GEMM kernels support no other",
            explanation="The checkpoint and the engine are still written. The build only warns, and the first "
            "prompt fails.",
            fix="Quantise again with --awq_block_size 128, or 64 if a layer's width does not divide by 128, and "
            "rebuild.",
            evidence=[size, awq],
            certainty=LIKELY,
            folds=other_lines_with(subject, "GEMM tactic"),
        )
