"""convert_checkpoint.py is given a model that is already quantised, in a form that it cannot read.

It never reads bitsandbytes. AutoAWQ and AutoGPTQ checkpoints convert as they are from 0.16; before that, only GPTQ
does, and it must be declared with flags.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.builds import conversion_errors, pending_conversions
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.facts.versions import Span

_AWQ = model_config(quantization_config={"quant_method": "awq", "bits": 4})
_CONVERT = "\npython convert_checkpoint.py --model_dir m"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_AWQ + "pip install tensorrt_llm==0.9.0" + _CONVERT, expect="Or upgrade to 0.16"),
        Example(
            model_config(quantization_config={"quant_method": "bitsandbytes"}) + _CONVERT,
            expect="The model is already quantised with bitsandbytes",
        ),
        Example(
            _AWQ.replace("awq", "gptq") + "pip install tensorrt_llm==0.9.0" + _CONVERT,
            expect="--weight_only_precision int4_gptq",
        ),
        Example(_AWQ + "pip install tensorrt_llm==0.16.0" + _CONVERT, expect=None),
        Example(_AWQ + _CONVERT, expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (1528, 2458)],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    steps, method = pending_conversions(subject), subject.facts.get(PrecisionKey.CHECKPOINT_METHOD)
    if not (steps and method and subject.facts.get(Key.MODEL_TYPE)):
        return
    is_early = Span(before="0.16").covers(subject.facts.releases)
    is_declared = all(step.value("weight_only_precision") == "int4_gptq" for step in steps)
    if not (method.value == "bitsandbytes" or (method.value in ("awq", "gptq") and is_early and not is_declared)):
        return
    fix = (
        "Start from the unquantised model, and quantise it with quantize.py (--qformat int4_awq or fp8) or with "
        "--use_weight_only."
    )
    if method.value == "awq":
        fix += " Or upgrade to 0.16, which reads AutoAWQ checkpoints of Llama and Qwen."
    elif method.value == "gptq":
        fix += " Or add --use_weight_only --weight_only_precision int4_gptq --per_group."
    errors = conversion_errors(subject)
    yield error(
        certainty=LIKELY,
        title=f"The model is already quantised with {method}, and this convert_checkpoint.py cannot read that",
        explanation="The converter looks for plain weights, and the checkpoint holds packed ones.",
        fix=fix,
        evidence=[*errors, method],
        folds=errors,
    )
