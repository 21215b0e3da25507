"""The advice for each phase in which memory can run out, and for a failure whose phase is unknown."""

from collections.abc import Callable

from inspectors.diagnosis.context.memory.budget import (
    has_fixed_pool,
    is_built,
    with_value,
)
from inspectors.diagnosis.context.memory.remedies_cache import (
    for_fixed_pool,
    for_graphs,
    for_pool,
    for_sampler,
    while_serving,
    while_waking,
)
from inspectors.diagnosis.context.memory.remedies_loading import (
    for_adapters,
    for_context,
    for_device,
    for_swap,
    for_weights,
    while_building,
    while_converting,
    while_profiling,
)
from inspectors.diagnosis.context.memory.remedy import RAN_OUT, Failure, Remedy, smaller_pool
from inspectors.diagnosis.context.memory.weights import weights_per_gpu
from inspectors.diagnosis.rule import Message
from inspectors.diagnosis.symptoms import phases
from inspectors.facts.keys import Key
from inspectors.facts.units import format_rough


def unplaced(failure: Failure) -> Remedy:
    subject, load = failure.subject, weights_per_gpu(failure.subject)
    if load and failure.capacity and load.bytes > 0.95 * failure.capacity:
        return for_weights(failure)
    if has_fixed_pool(subject):
        return for_fixed_pool(failure)
    smaller, edit = smaller_pool(failure)
    limits = f"{with_value(subject, Key.MAX_BATCH_SIZE)} or {with_value(subject, Key.MAX_SEQ_LEN)}"
    shrink = f"{'rebuild with a ' * is_built(subject)}lower {limits}"
    if load and failure.capacity:
        return Remedy(
            f"{RAN_OUT}, though the weights ({format_rough(load.bytes)}) fit",
            "The KV cache and the activations together take more than the weights leave.",
            f"{smaller}, or {shrink}. Check that no other process holds the GPU.",
            (subject.facts.stated(Key.FRACTION),),
            edit,
        )
    eager = f", or add {subject.spell(Key.EAGER)}" * subject.can_spell(Key.EAGER)
    return Remedy(
        RAN_OUT,
        "The inputs do not show when; the log's lines above the error would.",
        f"If it was loading the weights, quantise them or use more GPUs ({subject.spell(Key.TP)}). If later: "
        f"{smaller[0].lower()}{smaller[1:]}, or {shrink}{eager}. Check that no other "
        "process holds the GPU.",
    )


BY_PHASE: dict[Message, Callable[[Failure], Remedy]] = {
    phases.WAKING: while_waking,
    phases.SWAP: for_swap,
    phases.BUILDING: while_building,
    phases.CONVERTING: while_converting,
    phases.ADAPTERS: for_adapters,
    phases.SAMPLER: for_sampler,
    phases.GRAPHS: for_graphs,
    phases.PROFILING: while_profiling,
    phases.POOL: for_pool,
    phases.CONTEXT: for_context,
    phases.WEIGHTS: for_weights,
    phases.DEVICE: for_device,
    phases.SERVING: while_serving,
}
