"""The runtime does not know the quantisation method that the checkpoint or a flag names.

The checkpoint is newer than the release, or was made for another runtime, such as MLX or ExLlamaV2.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import quantisation_flag
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule

METHOD_UNKNOWN = Message(
    Wording("Unknown quantization method: ", then=r"(?P<method>[\w-]{1,40})"),
    Wording("Invalid quantization method: ", then=r"(?P<method>[\w-]{1,40})"),
    Wording("Unknown quantization type, got ", then=r"(?P<method>[\w-]{1,40})"),
)


@rule(
    confirmed_by=[METHOD_UNKNOWN],
    examples=[
        Example(
            "vllm serve a/b --port 80\nValueError: Unknown quantization method: mxfp4. Must be one of ['awq'].",
            expect="The quantisation method mxfp4 is unknown to vLLM",
        ),
        Example(
            "vllm serve a/b --quantization int4\nValueError: Unknown quantization method: int4. Must be one of "
            "['awq'].",
            expect="Remove --quantization",
        ),
        Example("vllm serve a/b --quantization mxfp4", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (method := subject.field("method")):
        return
    flag, written = quantisation_flag(subject.facts)
    if written == method.lower():
        explanation = "The flag takes only the names that the error lists."
        fix = "Remove --quantization, since the method is read from the checkpoint, or give one of those names."
    else:
        explanation = "The checkpoint's config names it, and this release has no loader for it."
        fix = f"Upgrade to a release that supports {method}, or use a checkpoint in a method that the error lists."
    yield error(
        title=f"The quantisation method {method} is unknown to {subject.runtime}",
        explanation=explanation,
        fix=fix,
        evidence=[flag],
    )
