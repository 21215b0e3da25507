"""A prompt fits the context, and not the KV cache.

SGLang, and early releases of vLLM, start with a KV pool that is smaller than the context. They then refuse, or skip,
each prompt that the pool cannot hold.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.lengths import longer_context, served_length
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Stage, Subject, error, rule
from inspectors.diagnosis.symptoms.requests import PROMPT_IGNORED
from inspectors.facts.keys import Key

PROMPT_ABOVE_POOL = Message(
    "Input length ({prompt} tokens) exceeds the maximum allowed length ({limit}",
    runtime="sglang",
    refuses_request=True,
)

RESERVED_TOKENS = 6
"""Tokens of the limit that a prompt may not use."""

_REFUSED = "Input length (30000 tokens) exceeds the maximum allowed length (20474 tokens). Use a shorter input\n"


@rule(
    Scope.ENGINE,
    examples=[
        Example(_REFUSED, expect="A prompt of 30,000 tokens is more than the KV cache pool holds"),
        Example(
            "WARNING Input prompt (3000 tokens) is too long and exceeds the capacity of block_manager",
            expect="A prompt of 3,000 tokens is more than the KV cache pool holds",
        ),
        Example("WARNING Input prompt (3000 tokens) is too long and exceeds limit of 2048", expect=None),
        Example(LAUNCH_SGLANG, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    ignored = [each for each in subject.symptoms(PROMPT_IGNORED) if "limit" not in each.details]
    if not (seen := subject.symptoms(PROMPT_ABOVE_POOL) + ignored):
        return
    facts, prompt, limit = subject.facts, seen[0].number("prompt") or 0, seen[0].number("limit")
    length, cap = served_length(subject), facts.stated(Key.MAX_KV_TOKENS)
    if limit and not length and (limit + RESERVED_TOKENS).bit_count() == 1:  # a pool is rarely a power of two
        length = limit + RESERVED_TOKENS
    if length and limit and length - limit <= RESERVED_TOKENS:
        title = f"A prompt of {prompt:,} tokens is too long for the context of {length:,}"
        explanation = "A prompt must fit in both the context and the KV cache pool. Here the context is the smaller."
        needed = prompt + RESERVED_TOKENS + 1
        fix = f"Shorten the prompt to under {limit:,} tokens. {longer_context(subject, length, needed)}"
    else:
        title = f"A prompt of {prompt:,} tokens is more than the KV cache pool holds"
        if limit:
            title += f", which limits it to {limit:,}"
        explanation = "The pool is sized from the GPU memory that the weights leave, and can be less than the context."
        setting = subject.spell(Key.MAX_KV_TOKENS if cap else Key.FRACTION)
        fix = (
            f"Shorten the prompt, or raise {setting} until the pool has over {prompt:,} tokens. An FP8 KV cache "
            f"doubles the pool at a small cost in accuracy, and more GPUs ({subject.spell(Key.TP)}) enlarge it too."
        )
    evidence = [*seen, facts.stated(Key.POOL_TOKENS), cap, facts.stated(Key.MAX_SEQ_LEN)]
    yield error(
        fails_at=Stage.REQUEST,
        certainty=CERTAIN if length or not limit else LIKELY,
        title=title,
        explanation=explanation,
        fix=fix,
        evidence=evidence,
    )
