"""The checkpoint's quantization_config has fields that the runtime's compressed-tensors package refuses.

The weights are sound. A newer quantising tool wrote more into config.json than this release reads.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.confirmation import lines_with
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

# Pydantic prints a refused field's name on a line of its own.
REFUSED = Message(
    Wording("scale_dtype", pattern=r"(?:^|[)\]] )scale_dtype(?:$| +Extra inputs)"),
    Wording("zp_dtype", pattern=r"(?:^|[)\]] )zp_dtype(?:$| +Extra inputs)"),
    runtime="vllm",
)

_NEWER = model_config(quantization_config={"config_groups": {"group_0": {"weights": {"zp_dtype": None}}}})


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.11", before="0.14"),
    examples=[
        Example(
            _NEWER + vllm("", "0.12.0"), expect="The checkpoint's quantization_config has scale_dtype and zp_dtype"
        ),
        Example(
            "ValidationError: 2 validation errors for VllmConfig\nscale_dtype\n  Extra inputs are not permitted "
            "[type=extra_forbidden, input_value=None, input_type=NoneType]",
            expect="The checkpoint's quantization_config has scale_dtype and zp_dtype",
        ),
        Example(_NEWER + vllm("", "0.17.0"), expect=None),
        Example(model_config() + vllm("", "0.12.0"), expect=None),
    ],
    sources=["https://github.com/vllm-project/llm-compressor/issues/2234"],
)
def check(subject: Subject) -> Iterator[Problem]:
    field = subject.settings.get("*.zp_dtype", Origin.MODEL)
    if subject.confirmed or field:
        yield error(
            certainty=LIKELY,
            title="The checkpoint's quantization_config has scale_dtype and zp_dtype, which this release refuses",
            explanation="llm-compressor 0.9 writes them, and the compressed-tensors package of vLLM 0.13 and earlier "
            "forbids them.",
            fix="Delete every scale_dtype and zp_dtype line from config.json, or upgrade vLLM.",
            evidence=[field],
            folds=lines_with(subject, "Extra inputs are not permitted"),
        )
