"""A converter or the quantiser fails to turn the model into a usable checkpoint.

The quantiser's failure is only a warning, so it often shows later, as a missing config.json.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_AWQ = "python build.py --use_gemm_plugin float16 --quant_ckpt_path awq.pt --weight_only_precision int4_awq"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "UserWarning: Cannot export model to the model_config. The modelopt-optimized model state_dict is saved",
            expect="The quantiser calibrated the model",
        ),
        Example(
            trt_log("Converting")
            + "ValueError: You are trying to save a non contiguous tensor: `mlp.fc.weight` which is",
            expect="The converter cannot save mlp.fc.weight",
        ),
        Example(
            trt_log("Building") + "AttributeError: 'PretrainedConfig' object has no attribute 'num_mel_bins'",
            expect="The converter did not write num_mel_bins into the checkpoint's",
        ),
        Example(
            trt_log("Loading") + "AttributeError: 'NoneType' object has no attribute 'from_pretrained'",
            expect="The script has no class to load the model with",
        ),
        Example(_AWQ, expect="Plain weights are loaded into layers that were made for AWQ or GPTQ"),
        Example("python quantize.py --model_dir m --qformat fp8\nQuantized model exported to /checkpoint", expect=None),
        Example(_AWQ + " --per_group", expect=None),
    ],
    sources=[
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1662",
        "https://github.com/NVIDIA/Model-Optimizer/issues/153",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.CHECKPOINT_NOT_WRITTEN)
