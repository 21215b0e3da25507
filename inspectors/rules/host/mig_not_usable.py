"""The GPUs are split with MIG, and the launch needs what a slice cannot give.

A process sees one MIG slice, and NCCL does not join slices, so tensor and pipeline parallelism need whole GPUs. Some
releases also read `CUDA_VISIBLE_DEVICES` as numbers, and fail on a slice's UUID.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.examples.machine import smi
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key

MIG_REFUSED = Message("for int() with base 10: 'MIG-")

_SLICED = smi("NVIDIA A30", "NVIDIA A30", mig="Enabled")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _SLICED + "vllm serve a/b -tp 2\n", expect="The model is split over 2 GPUs, but MIG is enabled on every GPU"
        ),
        Example(
            "ValueError: invalid literal for int() with base 10: 'MIG-1f2e'",
            expect="CUDA_VISIBLE_DEVICES names a MIG slice by its UUID",
        ),
        Example(_SLICED + "vllm serve a/b\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.with_only_engine().facts
    gpus, ranks = listed_gpus(subject), (facts.count(Key.TP) or 1) * (facts.count(Key.PP) or 1)
    if seen := stopped_by(subject, MIG_REFUSED):
        yield error(
            title=f"CUDA_VISIBLE_DEVICES names a MIG slice by its UUID, which {subject.runtime} reads as a number",
            explanation="This release expects GPU indexes there.",
            fix="Give the slice to the container (--gpus device=MIG-… or NVIDIA_VISIBLE_DEVICES) and set "
            "CUDA_VISIBLE_DEVICES=0 inside it, or upgrade the runtime.",
            evidence=seen,
        )
    elif ranks > 1 and gpus and all(gpu.mig for gpu in gpus) and not subject.started:
        yield error(
            certainty=LIKELY,
            title=f"The model is split over {ranks} GPUs, but MIG is enabled on every GPU",
            explanation="MIG slices have no peer-to-peer access, and NCCL does not support them.",
            fix="Turn MIG off with nvidia-smi -mig 0, which needs idle GPUs and a reset. Or run on one slice that is "
            "large enough, with tensor and pipeline parallel sizes of 1.",
            evidence=[facts.get(Key.TP), facts.get(Key.PP), gpus[0].evidence],
        )
