"""A hybrid model's KV block holds more tokens than the max batched tokens.

With recurrent layers, vLLM grows the block until one page holds a layer's state, often to a thousand tokens or more.
With prefix caching, releases 0.17 to 0.26 need one scheduler step to hold a whole block.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import patch
from inspectors.diagnosis.examples.memory import vllm_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.units import round_up

BLOCK_ABOVE_STEP = Message(
    "In Mamba cache align mode, block_size ({block}) must be <= max_num_batched_tokens ({step})", runtime="vllm"
)

_REFUSED = "AssertionError: In Mamba cache align mode, block_size (2096) must be <= max_num_batched_tokens (2048)."


@rule(
    Scope.ENGINE,
    examples=[
        Example(vllm_log(_REFUSED), expect="The hybrid model's block size of 2,096 tokens is above"),
        Example(vllm_log("Setting attention block size to 2096 tokens"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(BLOCK_ABOVE_STEP):
        block, step = (seen[0].number(name) or 0 for name in ("block", "step"))
        name, enough = subject.spell(Key.MAX_BATCHED_TOKENS), round_up(block, 4096)
        yield error(
            title=f"The hybrid model's block size of {block:,} tokens is above {name} ({step:,})",
            explanation="The block grows to hold one Mamba state, and prefix caching needs one scheduler step to fill "
            "a whole block.",
            fix=f"Raise {name} to {enough} (at least {block}), or turn prefix caching off.",
            evidence=[*seen, subject.facts.stated(Key.MAX_BATCHED_TOKENS)],
            patch=patch(subject, Key.MAX_BATCHED_TOKENS, enough),
        )
