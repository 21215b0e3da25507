"""A Triton kernel needs more on-chip shared memory than the GPU has.

The kernel's tiles were sized for an A100 or an H100. Turing has 64 KiB for a block, and consumer Ampere, Ada and
Blackwell have 99 KiB. It has nothing to do with /dev/shm or with free GPU memory.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_generation import describe_gpu
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.precision import PrecisionKey

KERNEL_TOO_LARGE = Message("out of resource: shared memory, Required: {required}, Hardware limit: {limit}")


@rule(
    confirmed_by=[KERNEL_TOO_LARGE],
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
    if not subject.confirmed:
        return
    required, limit = (int(subject.confirmed[0].details[name]) for name in ("required", "limit"))
    fix = (
        f"Choose another kernel with {subject.spell(PrecisionKey.ATTENTION_KERNEL)}, or turn off prefix caching and "
        "chunked prefill, which use this one. For a mixture of experts, supply a kernel config with smaller blocks or "
        "a lower num_stages. A newer release may have tiles for this GPU."
    )
    if subject.facts.text(Key.DTYPE) == "float32":
        fix = f"Use float16 or bfloat16 instead of float32, which halves the tiles. {fix}"
    yield error(
        title=f"A Triton kernel needs {required:,} bytes of shared memory, and {describe_gpu(subject)} has {limit:,}",
        explanation="This is the GPU's on-chip memory, so a larger /dev/shm or a lower memory fraction does not help.",
        fix=fix,
        evidence=[subject.facts.get(Key.GPU_NAME)],
        folds=earlier_errors(subject, subject.confirmed),
    )
