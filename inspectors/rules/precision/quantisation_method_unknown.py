"""The runtime does not know the quantisation method that the checkpoint or a flag names.

The checkpoint is newer than the release, or was made for another runtime, such as MLX or ExLlamaV2.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import quantisation_flag
from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.precision import PrecisionSign


@rule(
    Scope.DEPLOYMENT,
    fires=["vllm serve a/b --port 80\nValueError: Unknown quantization method: mxfp4. Must be one of ['awq']."],
    silent=["vllm serve a/b --quantization mxfp4"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (found := fault(subject, PrecisionSign.METHOD_UNKNOWN)):
        return
    method, (flag, written) = found.detail("method"), quantisation_flag(found.subject.facts)
    is_own = flag is not None and written == method.lower()
    yield Alarm(
        *found.grade,
        f"The quantisation method {method} is unknown to {found.subject.runtime}",
        "The flag takes only the names that the error lists."
        if is_own
        else "The checkpoint's config names it, and this release has no loader for it.",
        "Remove --quantization, since the method is read from the checkpoint, or give one of those names."
        if is_own
        else f"Upgrade to a release that supports {method}, or use a checkpoint in a method that the error lists.",
        [*found.seen, flag],
    )
