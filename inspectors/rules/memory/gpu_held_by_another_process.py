"""Another process holds memory that the server needs.

vLLM from 0.9.1 refuses to start unless its whole share of the GPU is free, and SGLang unless its ranks' GPUs are about
equally free. Before launch, a pasted `nvidia-smi` may show the server itself, so the rule warns only when the memory
in use is clearly not this server's: too little for that, or held by another program.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import (
    GROWS_INTO_FREE_MEMORY,
    SHARE_OF_WHOLE_GPU,
    covers_weights,
    hundredths,
    is_settled,
    patch,
)
from inspectors.diagnosis.context.memory.hardware import (
    busiest,
    held_by_other_programs,
    holders,
    is_unified,
    name_holders,
)
from inspectors.diagnosis.context.memory.sharing import counts_others, neighbours, refusal
from inspectors.diagnosis.context.memory.weights import weights_per_gpu
from inspectors.diagnosis.examples.memory import gpus, sglang_log, share_not_free
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
    warning,
)
from inspectors.diagnosis.symptoms.memory import NO_MEMORY_FOR_POOL, POOL_TOO_SMALL, SHARE_NOT_FREE
from inspectors.facts.deployment import Outcome
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import ListedGpu
from inspectors.facts.units import GIB, format_bytes

RANKS_UNBALANCED = Message(
    Wording(
        "The memory capacity is unbalanced. Some GPUs may be occupied",
        then=r"(?:.{0,60}?_memory=(?P<least>\d+\.\d+), local_gpu_memory=(?P<most>\d+\.\d+))?",
    ),
    runtime="sglang",
)

_FREE_IT = "Stop that process (nvidia-smi names it), or pick a free GPU with CUDA_VISIBLE_DEVICES."
_LAUNCH = "vllm serve org/model --gpu-memory-utilization 0.9"


@rule(
    Scope.ENGINE,
    examples=[
        Example(share_not_free(9.5), expect="Other processes hold 12.54 GiB of the GPU's 22.04 GiB"),
        Example(
            sglang_log("ValueError: The memory capacity is unbalanced. Some GPUs may be occupied by other processes."),
            expect="Another process occupies one of the server's GPUs",
        ),
        Example(
            {"go.sh": _LAUNCH, "gpus.txt": gpus(6000)}, expect="Another process holds 5.86 GiB of the GPU's 22.49 GiB"
        ),
        Example(share_not_free(21.6, 0.99), expect=None),
        Example({"go.sh": _LAUNCH, "gpus.txt": gpus(21000)}, expect=None),
        Example({"go.sh": f"CUDA_VISIBLE_DEVICES=1 {_LAUNCH}", "gpus.txt": gpus(6000, 0)}, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    gpu = busiest(subject)
    if subject.symptoms(SHARE_NOT_FREE):
        yield from _refused(subject, gpu)
    elif subject.symptoms(RANKS_UNBALANCED):
        yield _unbalanced(subject, gpu)
    elif gpu and not is_settled(subject) and not subject.symptoms(NO_MEMORY_FOR_POOL, POOL_TOO_SMALL):
        yield from _before_launch(subject, gpu)


def _sharing(subject: Subject, free: float, total: float) -> tuple[str, float | None]:
    """How to live with the other process, as a sentence with a leading space, and the fraction that it takes."""
    most, load = hundredths(free / total - 0.02), weights_per_gpu(subject)
    if most < 0.05 or (load and load.bytes + GIB > most * total):
        return " The free memory is too little for this model.", None
    return f" To share the GPU, lower {subject.spell(Key.FRACTION)} to {most:g} or less.", most


def _refused(subject: Subject, gpu: ListedGpu | None) -> Iterator[Problem]:
    seen, figures = subject.symptoms(SHARE_NOT_FREE), refusal(subject)
    if figures and not figures.held_by_others:
        return
    title, most = "Another process holds part of the GPU, so the server's share is not free", None
    sharing = f" To share the GPU, lower {subject.spell(Key.FRACTION)}."
    if figures:
        title = (
            f"Other processes hold {format_bytes(figures.total - figures.free)} of the GPU's "
            f"{format_bytes(figures.total)}, so a memory fraction of {figures.share:g} is not free"
        )
        sharing, most = _sharing(subject, figures.free, figures.total)
    peers = neighbours(subject)
    who = " Another server among the inputs uses the same GPU." if peers else name_holders(holders(subject, gpu))
    if is_unified(subject):
        who += " This GPU shares the system's RAM, so programs and the page cache count too."
    yield error(
        title=title,
        explanation=f"The fraction is a share of the whole GPU, and {subject.runtime} does not start unless all of it "
        "is free." + (who or " The holder is often another server, or a worker left by an earlier run."),
        fix=_FREE_IT + sharing,
        evidence=[
            *seen,
            gpu and gpu.evidence,
            *(peer.evidence for peer in peers[:1]),
            subject.facts.stated(Key.FRACTION),
        ],
        patch=patch(subject, Key.FRACTION, most),
    )


def _unbalanced(subject: Subject, gpu: ListedGpu | None) -> Problem:
    seen = subject.symptoms(RANKS_UNBALANCED)
    details = next((each.details for each in seen if "least" in each.details), None)
    figures = (
        f": one has {float(details['least']):.1f} GiB free, another {float(details['most']):.1f} GiB" if details else ""
    )
    raised = any("Error" in each.evidence.text for each in seen) and not all(each.survived for each in seen)
    return Problem(
        severity=ERROR if raised or subject.deployment.outcome is Outcome.FAILED else WARNING,
        title=f"Another process occupies one of the server's GPUs, so their free memory is unbalanced{figures}",
        explanation=f"The GPU with the least free memory sizes every rank's KV cache, and {subject.runtime} reports "
        f"a difference of over 10%. GPUs of different sizes cause it too.{name_holders(holders(subject, gpu))}",
        fix="Stop that process (nvidia-smi names it), or pick free GPUs of one size with CUDA_VISIBLE_DEVICES.",
        evidence=[*seen, gpu and gpu.evidence],
    )


def _before_launch(subject: Subject, gpu: ListedGpu) -> Iterator[Problem]:
    facts, used, total, processes = subject.facts, gpu.used_bytes or 0, gpu.total_bytes, holders(subject, gpu)
    if not total or Key.SETTINGS_FILE not in facts or "log" in subject.deployment.kinds or subject.deployment.peers:
        return
    share = facts.number(Key.FRACTION) if facts.stated(Key.FRACTION) else 0.9
    load = weights_per_gpu(subject)
    foreign = held_by_other_programs(subject, gpu) > 0.8 * used
    if not share or not covers_weights(subject) or not (foreign or used < 0.8 * share * total):
        return
    free, whole = total - used, subject.has(SHARE_OF_WHOLE_GPU)
    must_be_free = whole and not counts_others(subject) and not subject.has(GROWS_INTO_FREE_MEMORY)
    if load and load.least > free and load.bytes < total:
        effect = f"The weights alone take {format_bytes(load.bytes)}, so {subject.runtime} will run out of memory."
    elif must_be_free and share * total > free:
        effect = f"A fraction of {share:g} asks for {format_bytes(share * total)}, so the start will fail."
    elif counts_others(subject) and used > 0.15 * total:
        effect = f"{subject.runtime} counts that against its own fraction, so the KV cache is that much smaller."
    else:
        return
    sharing, most = _sharing(subject, free, total) if must_be_free else ("", None)
    yield warning(
        certainty=LIKELY,
        title=f"Another process holds {format_bytes(used)} of the GPU's {format_bytes(total)}",
        explanation=effect + name_holders(processes),
        fix=_FREE_IT + sharing,
        evidence=[gpu.evidence, *(each.evidence for each in processes[:1]), facts.stated(Key.FRACTION)],
        patch=patch(subject, Key.FRACTION, most),
    )
