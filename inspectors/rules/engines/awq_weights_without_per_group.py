"""An old `build.py` is given AWQ or GPTQ weights without `--per_group`.

It then builds layers for group-wise quantisation, and tries to load the unquantised weights into them.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.topics.engines import BuildStep

NO_WEIGHT = Message("'WeightOnlyGroupwiseQuant{:word}' object has no attribute 'weight'", runtime="tensorrt-llm")

_AWQ = "python build.py --use_gemm_plugin float16 --quant_ckpt_path awq.pt --weight_only_precision int4_awq"


def _lacks_per_group(step: BuildStep) -> bool:
    is_groupwise = step.value("weight_only_precision") in ("int4_awq", "int4_gptq") and "quant_ckpt_path" in step.flags
    return step.program == "build.py" and is_groupwise and "per_group" not in step.flags


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NO_WEIGHT],
    examples=[
        Example(_AWQ, expect="Add --per_group"),
        Example(
            "AttributeError: 'WeightOnlyGroupwiseQuantLinear' object has no attribute 'weight'",
            expect="Add --per_group",
        ),
        Example(_AWQ + " --per_group", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    step = next(filter(_lacks_per_group, subject.records(BuildStep)), None)
    if subject.confirmed or step:
        yield error(
            title="Plain weights are loaded into layers that were made for AWQ or GPTQ",
            explanation="build.py reads the quantised weights in --quant_ckpt_path only when --per_group is given.",
            fix="Add --per_group, with --quant_ckpt_path set to the quantiser's output.",
            evidence=[step.flags["weight_only_precision"]] if step else [],
            certainty=LIKELY,
        )
