"""The engine's token limit for one step is very high, which takes memory from the KV cache.

The execution context is reserved for a full step, whether or not one ever runs. Above 16,384 tokens a larger step is
seldom faster.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, info, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

RESERVES_FOR_A_FULL_STEP = {"tensorrt-llm": Span()}

MOST_USEFUL = 16_384
_BUILD = "trtllm-build --checkpoint_dir c --max_num_tokens "


@rule(
    Scope.ENGINE,
    examples=[
        Example(_BUILD + "131072", expect="max_num_tokens allows a step of 131,072 tokens"),
        Example(_BUILD + "16384", expect=None),
        Example("vllm serve a/b --max-num-batched-tokens 65536", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, step = subject.facts, subject.facts.get(Key.MAX_BATCHED_TOKENS, Standing.BUILT, Standing.REQUESTED)
    is_high = step and isinstance(step.value, int) and step.value > MOST_USEFUL
    if is_high and subject.has(RESERVES_FOR_A_FULL_STEP):
        context = facts.stated(Key.CONTEXT_BYTES)
        yield info(
            title=f"max_num_tokens allows a step of {step}, and activation memory is reserved for all of them",
            explanation=f"That memory{f', {context} here,' * bool(context)} is lost to the KV cache, and steps this "
            "large are seldom faster.",
            fix=f"If the KV cache is short, rebuild with --max_num_tokens {MOST_USEFUL} and --use_paged_context_fmha "
            "enable, "
            "and turn on chunked context so that longer prompts still fit.",
            evidence=[step, context],
        )
