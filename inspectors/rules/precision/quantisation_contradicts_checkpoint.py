"""The quantisation flag names another method than the checkpoint's own.

vLLM and SGLang read the method from `quantization_config` in the model's config.json, and refuse a flag that differs.
A checkpoint with AWQ or FP8 in its name is often stored as `compressed-tensors`.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.dtypes import FLAG_MUST_MATCH_CHECKPOINT, quantisation_flag
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.topics.precision import PrecisionKey

METHOD_CONTRADICTED = Message(
    Wording(
        "Quantization method specified in the model config (",
        pattern=r"config \((?P<own>[\w-]{0,40})\) does not match.{0,90}?argument \((?P<method>[\w-]{1,40})\)",
    ),
)

_DISTINCT = {"awq", "gptq", "fp8", "compressed-tensors", "bitsandbytes"}
"""Methods that never stand in for each other. Others, such as `moe_wna16`, load several kinds of checkpoint."""
_GPTQ = model_config(quantization_config={"quant_method": "gptq", "bits": 4, "group_size": 128})


@rule(
    confirmed_by=[METHOD_CONTRADICTED],
    examples=[
        Example(
            _GPTQ + "vllm serve ./model --quantization awq --port 80",
            expect="--quantization is awq, and the checkpoint is quantised with gptq",
        ),
        Example(
            "python -m sglang.launch_server --model m --quantization fp8\nValueError: Quantization method specified in "
            "the model config (compressed-tensors) does not match the quantization method specified in the "
            "`quantization` argument (fp8).",
            expect="--quantization is fp8, and the checkpoint is quantised with",
        ),
        Example(_GPTQ + "vllm serve ./model -q gptq_marlin", expect=None),
        Example(_GPTQ + "vllm serve ./model -q moe_wna16", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    declared = subject.facts.get(PrecisionKey.CHECKPOINT_METHOD)
    flag, method = quantisation_flag(subject.facts)
    distinct = _DISTINCT & {method.removesuffix("_marlin"), str(declared).lower()}
    if subject.confirmed:
        method, stored = str(subject.field("method")), subject.field("own") or "another method"
    elif len(distinct) == 2 and subject.runs(*FLAG_MUST_MATCH_CHECKPOINT):
        stored = str(declared)
    else:
        return
    setting = flag.name if flag and flag.name else "--quantization"
    yield error(
        title=f"{setting} is {method}, and the checkpoint is quantised with {stored}",
        explanation="The flag says how to read the weights, and cannot convert them. The checkpoint's name is no "
        "guide.",
        fix=f"Remove {setting}: the method is read from the model's config.json.",
        evidence=[flag, declared],
        patch=edits.remove(flag),
    )
