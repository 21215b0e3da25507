"""The checkpoint is whole, and was saved in a form that these versions do not read.

Fine-tuning and quantising tools write the tokenizer, the processor and the config as their own Transformers does. Most
of these are mended by editing one file.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign

_NEWER = model_config(quantization_config={"config_groups": {"group_0": {"weights": {"zp_dtype": None}}}})


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: size must contain 'shortest_edge' and 'longest_edge' keys.",
            expect="size in the model's preprocessor_config.json has keys that this",
        ),
        Example(
            "ValidationError: 2 validation errors for VllmConfig\nscale_dtype\n"
            "  Extra inputs are not permitted [type=extra_forbidden, input_value=None, input_type=NoneType]",
            expect="The checkpoint's quantization_config has scale_dtype and zp_dtype",
        ),
        Example(
            _NEWER + vllm("", "0.12.0"), expect="The checkpoint's quantization_config has scale_dtype and zp_dtype"
        ),
        Example(_NEWER + vllm("", "0.17.0"), expect=None),
        Example(model_config() + vllm("", "0.12.0"), expect=None),
    ],
    sources=[
        "https://github.com/vllm-project/llm-compressor/issues/2234",
        "https://github.com/vllm-project/vllm/issues/36236",
        "https://github.com/unslothai/unsloth/issues/1747",
        "https://github.com/ml-explore/mlx-lm/issues/661",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FileSign.SAVED_DIFFERENTLY)
