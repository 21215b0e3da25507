"""The runtime does not know the quantisation method that the checkpoint or a flag names.

The checkpoint is newer than the release, or was made for another runtime, such as MLX or ExLlamaV2.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import quantisation_flag
from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.precision import PrecisionSign

METHOD_UNKNOWN = Message(
    Wording("Unknown quantization method: ", then=r"(?P<method>[\w-]{1,40})"),
    Wording("Invalid quantization method: ", then=r"(?P<method>[\w-]{1,40})"),
    Wording("Unknown quantization type, got ", then=r"(?P<method>[\w-]{1,40})"),
    sign=PrecisionSign.METHOD_UNKNOWN,
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "vllm serve a/b --port 80\nValueError: Unknown quantization method: mxfp4. Must be one of ['awq'].",
            expect="The quantisation method mxfp4 is unknown to vLLM",
        ),
        Example("vllm serve a/b --quantization mxfp4", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, PrecisionSign.METHOD_UNKNOWN)):
        return
    method, (flag, written) = found.detail("method"), quantisation_flag(found.subject.facts)
    is_own = flag is not None and written == method.lower()
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"The quantisation method {method} is unknown to {found.subject.runtime}",
        explanation="The flag takes only the names that the error lists."
        if is_own
        else "The checkpoint's config names it, and this release has no loader for it.",
        fix="Remove --quantization, since the method is read from the checkpoint, or give one of those names."
        if is_own
        else f"Upgrade to a release that supports {method}, or use a checkpoint in a method that the error lists.",
        evidence=[*found.seen, flag],
    )
