"""The checkpoint is whole, and was saved in a form that these versions do not read.

Fine-tuning and quantising tools write the tokenizer, the processor and the config as their own Transformers does. Most
of these are mended by editing one file.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign

_NEWER = model_config(quantization_config={"config_groups": {"group_0": {"weights": {"zp_dtype": None}}}})


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ValueError: size must contain 'shortest_edge' and 'longest_edge' keys.",
        "ValidationError: 2 validation errors for VllmConfig\nscale_dtype\n"
        "  Extra inputs are not permitted [type=extra_forbidden, input_value=None, input_type=NoneType]",
        _NEWER + vllm("", "0.12.0"),
    ],
    silent=[
        _NEWER + vllm("", "0.17.0"),
        model_config() + vllm("", "0.12.0"),
    ],
    sources=[
        "https://github.com/vllm-project/llm-compressor/issues/2234",
        "https://github.com/vllm-project/vllm/issues/36236",
        "https://github.com/unslothai/unsloth/issues/1747",
        "https://github.com/ml-explore/mlx-lm/issues/661",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FileSign.SAVED_DIFFERENTLY)
