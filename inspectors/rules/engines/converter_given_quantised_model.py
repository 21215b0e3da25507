"""convert_checkpoint.py is given a model that is already quantised, in a form that it cannot read.

It never reads bitsandbytes. AutoAWQ and AutoGPTQ checkpoints convert as they are from 0.16; before that, only GPTQ
does, and it must be declared with flags.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.engine_errors import CONVERSION_ERRORS
from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.topics.engines import EngineSign

_AWQ = model_config(quantization_config={"quant_method": "awq", "bits": 4})
_CONVERT = "\npython convert_checkpoint.py --model_dir m"
_OTHERWISE = {
    "awq": " Or upgrade to 0.16, which reads AutoAWQ checkpoints of Llama and Qwen.",
    "gptq": " Or add --use_weight_only --weight_only_precision int4_gptq --per_group.",
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_AWQ + "pip install tensorrt_llm==0.9.0" + _CONVERT, expect="The model is already quantised with awq"),
        Example(
            model_config(quantization_config={"quant_method": "bitsandbytes"}) + _CONVERT,
            expect="The model is already quantised with bitsandbytes",
        ),
        Example(_AWQ + "pip install tensorrt_llm==0.16.0" + _CONVERT, expect=None),
        Example(_AWQ + _CONVERT, expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (1528, 2458)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if found := fault(subject, EngineSign.ALREADY_QUANTISED):
        method, logged = found.detail("method"), subject.symptoms(*CONVERSION_ERRORS)
        yield error(
            certainty=LIKELY,
            title=f"The model is already quantised with {method}, and this convert_checkpoint.py cannot read that",
            explanation="The converter looks for plain weights, and the checkpoint holds packed ones.",
            fix="Start from the unquantised model, and quantise it with quantize.py (--qformat int4_awq or fp8) or "
            f"with --use_weight_only.{_OTHERWISE.get(method, '')}",
            evidence=[*logged, *found.seen],
            folds=logged,
        )
