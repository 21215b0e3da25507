"""Memory ran out before any KV cache was sized, so the memory fraction is no cure."""

from inspectors.diagnosis.context.memory.budget import (
    with_value,
)
from inspectors.diagnosis.context.memory.remedy import RAN_OUT, Failure, Remedy, media_limits
from inspectors.diagnosis.context.memory.weights import ROOMY, ways_to_fit, weights_per_gpu
from inspectors.diagnosis.symptoms import phases
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import HostKey
from inspectors.facts.units import format_bytes, format_rough, listed


def for_device(failure: Failure) -> Remedy:
    return Remedy(
        "The GPU was already full: CUDA ran out of memory before any weights were loaded",
        "Even a CUDA context did not fit, so another process holds the GPU. It is often a worker of an earlier run.",
        "Find it with nvidia-smi and stop it, or pick a free GPU with CUDA_VISIBLE_DEVICES.",
    )


def for_weights(failure: Failure) -> Remedy:
    subject, capacity, facts = failure.subject, failure.capacity, failure.subject.facts
    load, (fix, edit) = weights_per_gpu(subject), ways_to_fit(subject, capacity)
    evidence = (facts.get(Key.ENGINE_BYTES), facts.stated(Key.TP))
    useless = "No KV cache exists yet, so a shorter context or another memory fraction does not help."
    each = " on each GPU" * ((facts.count(Key.TP) or 1) * (facts.count(Key.PP) or 1) > 1)
    if load and capacity and load.bytes > ROOMY * capacity:
        title = f"{RAN_OUT} loading the model: its weights take {format_rough(load.bytes)}{each}"
        return Remedy(f"{title}, and the GPU has {format_bytes(capacity)}", useless, fix, evidence, edit)
    if load and capacity:
        converts = phases.REPACKING_WEIGHTS in failure.work or facts.get(Key.QUANTIZATION, Standing.CONFIGURED)
        cause = (
            "Quantising or repacking weights while they load needs room for the originals too."
            if converts
            else "They would fit an empty GPU, so another process holds part of it, or a second model is loading."
        )
        first = (
            "Load a checkpoint that is already quantised, or raise " + subject.spell(Key.TP)
            if converts
            else "Find the other process with nvidia-smi and stop it, or pick a free GPU with CUDA_VISIBLE_DEVICES"
        )
        title = f"{RAN_OUT} loading {format_rough(load.bytes)} of weights into {format_bytes(capacity)}"
        return Remedy(title, f"{cause} {useless}", f"{first}.", evidence)
    size = f" of {format_rough(load.bytes)}" if load else ""
    room = f"in {format_bytes(capacity)}" if capacity else "in what is free"
    return Remedy(f"{RAN_OUT} loading the model: its weights{size} do not fit {room}", useless, fix, evidence, edit)


def for_context(failure: Failure) -> Remedy:
    subject, facts = failure.subject, failure.subject.facts
    batch, longest = facts.count(Key.MAX_BATCH_SIZE), facts.count(Key.MAX_INPUT_LEN)
    if context := facts.get(Key.CONTEXT_BYTES):
        return Remedy(
            f"{RAN_OUT} allocating buffers for {f'a batch of {batch:,}' if batch else 'the largest batch'}",
            f"The weights and {context} of activation memory fit. The decoder's buffers are sized for the largest "
            "batch at the longest length, whatever the real load, and come before any KV cache.",
            f"Rebuild with a lower {with_value(subject, Key.MAX_BATCH_SIZE)}, {with_value(subject, Key.MAX_SEQ_LEN)} "
            f"or {with_value(subject, Key.MAX_BATCHED_TOKENS)}.",
            (context, facts.stated(Key.MAX_BATCH_SIZE)),
        )
    step, name = facts.stated(Key.MAX_BATCHED_TOKENS), subject.spell(Key.MAX_BATCHED_TOKENS)
    sized_for = f"a step of {step}" if step else "the largest batch of the longest inputs"
    if not step and batch and longest:
        sized_for = f"{batch:,} × {longest:,} input tokens at once"
    loaded = f"the engine's {facts.get(Key.ENGINE_BYTES)}" if Key.ENGINE_BYTES in facts else "the weights"
    limits = f"{with_value(subject, Key.MAX_BATCH_SIZE)} or {with_value(subject, Key.MAX_SEQ_LEN)}"
    if not subject.can_spell(Key.MAX_BATCHED_TOKENS):
        fix = f"Rebuild with a lower {limits}."
    elif step:
        fix = f"Rebuild with a lower {with_value(subject, Key.MAX_BATCHED_TOKENS)}, {limits}."
    else:
        fix = (
            f"Rebuild with a lower {with_value(subject, Key.MAX_BATCH_SIZE)} or --max_input_len, or set {name} "
            f"(such as {max(longest or 0, 8192)}) to cap one step."
        )
    return Remedy(
        f"{RAN_OUT} allocating activation memory for {sized_for}",
        f"The execution context and the buffers are sized from the build's limits, whatever the real load, and must "
        f"fit beside {loaded} before any KV cache. The memory fraction has no effect on them.",
        f"{fix} Otherwise quantise, or use more GPUs.",
        (step, facts.stated(Key.MAX_BATCH_SIZE), facts.stated(Key.MAX_INPUT_LEN)),
    )


def while_profiling(failure: Failure) -> Remedy:
    subject, facts = failure.subject, failure.subject.facts
    length, step = facts.count(Key.MAX_SEQ_LEN), facts.count(Key.MAX_BATCHED_TOKENS)
    # Without chunked prefill a step holds a whole sequence.
    whole = not facts.stated(Key.MAX_BATCHED_TOKENS) or (step or 0) >= (length or 0)
    keys = (Key.MAX_SEQ_LEN, Key.MAX_BATCHED_TOKENS) if whole else (Key.MAX_BATCHED_TOKENS, Key.MAX_SEQ_LEN)
    fix = f"Lower {listed([with_value(subject, key) for key in (*keys, Key.MAX_BATCH_SIZE)], 'or')}."
    what = "the largest batch"
    if phases.ENCODING_MEDIA in failure.work:
        what, fix = "the largest images and videos", f"{fix} Above all, {media_limits(subject)}."
    elif Key.ENCODER_PARAMETERS in facts:
        fix += f" Or {media_limits(subject)}."
    load, tight = weights_per_gpu(subject), ""
    if load and failure.capacity and load.bytes > ROOMY * failure.capacity:
        tight = f" The weights already take {format_bytes(load.bytes)} of {format_bytes(failure.capacity)}."
        fix += f" If that is not enough: {ways_to_fit(subject, failure.capacity)[0]}"
    return Remedy(
        f"{RAN_OUT} in the profiling run, on the activations of {what}",
        f"{subject.runtime} runs a worst-case dummy batch before it sizes the KV cache, so the memory fraction plays "
        f"no part yet.{tight}",
        fix,
        (facts.get(Key.ENGINE_BYTES), facts.stated(keys[0])),
    )


def for_adapters(failure: Failure) -> Remedy:
    return Remedy(
        f"{RAN_OUT} reserving slots for LoRA adapters",
        "Every slot is allocated at start-up, at the highest rank allowed, beside the weights.",
        "Lower the number of adapters in a batch (max_loras) and max_lora_rank to what the adapters need.",
    )


def for_swap(failure: Failure) -> Remedy:
    return Remedy(
        "CUDA ran out of memory pinning host RAM for the KV cache's swap space",
        "This is host memory, though CUDA reports it. The swap space is pinned once for each GPU, and WSL allows "
        "little.",
        f"Set {failure.subject.spell(HostKey.SWAP_SPACE)} to 0 or 1 (GiB), or give the machine more RAM.",
    )


def while_building(failure: Failure) -> Remedy:
    return Remedy(
        f"{RAN_OUT} while TensorRT built the engine",
        "The builder holds all of one rank's weights on one GPU, with room to try each layer at the build's limits.",
        "Make each rank smaller: convert again with quantised weights (INT8 or INT4) or a higher tensor parallel size. "
        f"If the weights fit easily, lower {failure.subject.spell(Key.MAX_BATCH_SIZE)} and the longest sequence, and "
        "free the GPU of other processes.",
    )


def while_converting(failure: Failure) -> Remedy:
    return Remedy(
        f"{RAN_OUT} converting or quantising the checkpoint",
        "The script loads the whole unquantised model on the GPUs that it sees, whatever size the result will have.",
        "Convert on the CPU (--load_model_on_cpu, or --device cpu for quantize.py), which is slower and needs the RAM. "
        "Or make more GPUs visible, or lower the calibration's --batch_size.",
    )
