"""Memory ran out beside the KV cache, so a smaller cache is the first cure."""

from inspectors.diagnosis.context.memory.budget import (
    built_overheads,
    has_fixed_pool,
    patch,
    with_value,
)
from inspectors.diagnosis.context.memory.logits import kept_logits
from inspectors.diagnosis.context.memory.remedy import RAN_OUT, Failure, Remedy, media_limits, smaller_pool
from inspectors.diagnosis.symptoms import phases
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import format_bytes


def for_fixed_pool(failure: Failure) -> Remedy:
    subject, kv = failure.subject, failure.subject.engine and failure.subject.engine.kv
    size = f" of {format_bytes(kv.kv_memory_bytes)}" if kv and kv.kv_memory_bytes else ""
    return Remedy(
        f"{RAN_OUT} for the engine and its KV cache{size}",
        "The whole cache, the largest batch × the capacity, is allocated at start-up beside the weights. On a board "
        "with "
        "unified memory, the system and its page cache take from the same RAM.",
        f"Rebuild with a lower {with_value(subject, Key.MAX_BATCH_SIZE)} or {with_value(subject, Key.MAX_SEQ_LEN)}, or "
        "from 4-bit quantised weights. Close other programs.",
        subject.facts.in_effect(Key.MAX_BATCH_SIZE, Key.MAX_SEQ_LEN),
    )


def for_pool(failure: Failure) -> Remedy:
    if has_fixed_pool(failure.subject):
        return for_fixed_pool(failure)
    subject, (smaller, edit) = failure.subject, smaller_pool(failure)
    return Remedy(
        f"{RAN_OUT} after the KV cache was sized",
        "The weights fit. The KV cache, with the buffers and the warm-up that follow it, takes more than is left.",
        f"{smaller}, or lower {with_value(subject, Key.MAX_BATCH_SIZE)}."
        + (built_overheads(subject) or " Check that no other process holds the GPU."),
        tuple(subject.facts.stated(key) for key in (Key.FORCED_BYTES, Key.FORCED_BLOCKS, Key.FRACTION)),
        edit,
    )


def for_graphs(failure: Failure) -> Remedy:
    subject, (smaller, edit) = failure.subject, smaller_pool(failure)
    key = MemoryKey.GRAPH_BATCH if subject.can_spell(MemoryKey.GRAPH_BATCH) else Key.MAX_BATCH_SIZE
    eager = f" {subject.spell(Key.EAGER)} needs no graphs, and decodes more slowly." * subject.can_spell(Key.EAGER)
    return Remedy(
        f"{RAN_OUT} capturing CUDA graphs: the KV cache leaves too little for them",
        "The weights fit. The graphs, one for each batch size, and their warm-up need memory beyond the cache's share.",
        f"{smaller}, or lower {with_value(subject, key)} to capture fewer.{eager}",
        (subject.facts.stated(Key.FRACTION),),
        edit,
    )


def for_sampler(failure: Failure) -> Remedy:
    subject = failure.subject
    counts = (int(each.details["dummies"][:9]) for each in subject.deployment.symptoms if "dummies" in each.details)
    batch = next(counts, None) or (subject.facts.stated(Key.MAX_BATCH_SIZE) and subject.facts.count(Key.MAX_BATCH_SIZE))
    fewer = max(batch // 4, 1) if isinstance(batch, int) and batch > 1 else None
    smaller = smaller_pool(failure)[0]
    return Remedy(
        f"{RAN_OUT} warming up the sampler for {f'{batch:,} sequences' if batch else 'the largest batch'}",
        "Sampling takes several copies of the logits for every sequence of the largest batch.",
        f"Lower {subject.spell(Key.MAX_BATCH_SIZE)}{f' to {fewer}' * bool(fewer)}, which caps the requests that run at "
        f"once. Or {smaller[0].lower()}{smaller[1:]}.",
        (subject.facts.stated(Key.MAX_BATCH_SIZE),),
        patch(subject, Key.MAX_BATCH_SIZE, fewer),
    )


def while_serving(failure: Failure) -> Remedy:
    subject, facts, (smaller, edit) = failure.subject, failure.subject.facts, smaller_pool(failure)
    fraction, batch = facts.stated(Key.FRACTION), with_value(subject, Key.MAX_BATCH_SIZE)
    step = with_value(subject, Key.MAX_BATCHED_TOKENS if subject.can_spell(Key.MAX_BATCHED_TOKENS) else Key.MAX_SEQ_LEN)
    if logits := kept_logits(subject):
        return Remedy(
            f"{RAN_OUT} under load, holding the context logits of a whole batch",
            f"{logits.sentence} They must fit in what the KV cache leaves.",
            f"Lower {batch}. Or {smaller[0].lower()}{smaller[1:]}. If no client needs them, rebuild without "
            "--gather_context_logits and --gather_all_token_logits.",
            (logits.setting, fraction),
        )
    if phases.COMPUTING_LOGPROBS in failure.work:
        return Remedy(
            f"{RAN_OUT} under load, computing logprobs",
            "prompt_logprobs (or echo with logprobs) takes a row of logits for every prompt token, and start-up "
            "reserves nothing for that.",
            f"{smaller}, to leave room. Or lower {step} with chunked prefill on, or stop asking for prompt logprobs.",
            (fraction,),
            edit,
        )
    if phases.ENCODING_MEDIA in failure.work:
        return Remedy(
            f"{RAN_OUT} under load, encoding images or video",
            "The vision encoder's activations grow with the number and the size of the inputs, and must fit in what "
            "the KV cache leaves.",
            f"{smaller}. Or {media_limits(subject)}.",
            (fraction,),
            edit,
        )
    return Remedy(
        f"{RAN_OUT} under load: the KV cache leaves too little for activations",
        "The server started, so the model fits. A long prompt or a large batch then needed more than was left free.",
        f"{smaller}, which shrinks the cache. Or lower {step} or {batch}.{built_overheads(subject)}",
        (fraction,),
        edit,
    )


def while_waking(failure: Failure) -> Remedy:
    smaller, edit = smaller_pool(failure)
    return Remedy(
        f"{RAN_OUT} while the engine woke from sleep",
        "It takes back all its weights and KV cache, and another user of the GPU, such as a trainer, still holds part.",
        f"{smaller}, or free the other's memory before waking it (offload it, then torch.cuda.empty_cache()).",
        (failure.subject.facts.stated(Key.FRACTION),),
        edit,
    )
