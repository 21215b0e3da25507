"""A Triton kernel needs more on-chip shared memory than the GPU has.

The kernel's tiles were sized for an A100 or an H100. Turing has 64 KiB for a block, and consumer Ampere, Ada and
Blackwell have 99 KiB. It has nothing to do with /dev/shm or with free GPU memory.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey, PrecisionSign

KERNEL_TOO_LARGE = Message(
    Wording(
        "out of resource: shared memory, Required: ",
        pattern=r"Required: (?P<required>\d{1,9}), Hardware limit: (?P<limit>\d{1,9})",
    ),
    sign=PrecisionSign.KERNEL_TOO_LARGE,
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 81920, Hardware limit: "
            "65536.",
            expect="A Triton kernel needs 81,920 bytes of shared memory",
        ),
        Example("RuntimeError: out of resource", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, PrecisionSign.KERNEL_TOO_LARGE)):
        return
    subject = found.subject
    required, limit = (int(found.detail(name)) for name in ("required", "limit"))
    wide = "Use float16 or bfloat16 instead of float32, which halves the tiles. " * (
        subject.facts.text(Key.DTYPE) == "float32"
    )
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=f"A Triton kernel needs {required:,} bytes of shared memory, and {found.gpu} has {limit:,}",
        explanation="This is the GPU's on-chip memory, so a larger /dev/shm or a lower memory fraction does not help.",
        fix=f"{wide}Choose another kernel with {subject.spell(PrecisionKey.ATTENTION_KERNEL)}, or turn off prefix "
        "caching and chunked prefill, which use this one. For a mixture of experts, supply a kernel config with "
        "smaller blocks or a lower num_stages. A newer release may have tiles for this GPU.",
        evidence=found.evidence,
        folds=found.lead_up,
    )
