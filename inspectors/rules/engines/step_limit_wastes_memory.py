"""The engine's max_num_tokens is very high, which takes memory from the KV cache.

The execution context is reserved for a full step, whether or not one ever runs. Above 16,384 tokens a larger step is
seldom faster.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Problem, Subject, info, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

MAX_USEFUL_TOKENS = 16_384
_BUILD = "trtllm-build --checkpoint_dir c --max_num_tokens "


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(_BUILD + "131072", expect="max_num_tokens allows a step of 131,072 tokens"),
        Example(_BUILD + "16384", expect=None),
        Example("vllm serve a/b --max-num-batched-tokens 65536", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    tokens = subject.facts.get(Key.MAX_BATCHED_TOKENS, Standing.BUILT, Standing.REQUESTED)
    if not (tokens and isinstance(tokens.value, int) and tokens.value > MAX_USEFUL_TOKENS):
        return
    context = subject.facts.stated(Key.CONTEXT_BYTES)
    memory = f"That memory, {context} here," if context else "That memory"
    yield info(
        title=f"max_num_tokens allows a step of {tokens}, and activation memory is reserved for all of them",
        explanation=f"{memory} is lost to the KV cache, and steps this large are seldom faster.",
        fix=f"If the KV cache is short, rebuild with --max_num_tokens {MAX_USEFUL_TOKENS} and --use_paged_context_fmha "
        "enable, and turn on chunked context so that longer prompts still fit.",
        evidence=[tokens, context],
    )
