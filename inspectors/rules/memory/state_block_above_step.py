"""A hybrid model's KV block holds more tokens than one step.

With recurrent layers, vLLM grows the block until one page holds a layer's state, often to a thousand tokens or more.
With prefix caching, releases 0.17 to 0.26 need a step to hold a whole block.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import patch
from inspectors.diagnosis.examples.memory import vllm_log
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemorySign
from inspectors.facts.units import round_up

_REFUSED = "AssertionError: In Mamba cache align mode, block_size (2096) must be <= max_num_batched_tokens (2048)."


@rule(Scope.ENGINE, fires=[vllm_log(_REFUSED)], silent=[vllm_log("Setting attention block size to 2096 tokens")])
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(MemorySign.BLOCK_ABOVE_STEP):
        block, step = (int(seen[0].details[name][:12]) for name in ("block", "step"))
        name, enough = subject.spell(Key.MAX_BATCHED_TOKENS), round_up(block, 4096)
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The hybrid model's block size of {block:,} tokens is above {name} ({step:,})",
            "The block grows to hold one Mamba state, and prefix caching needs a step to fill a whole block.",
            f"Raise {name} to {enough} (at least {block}), or turn prefix caching off.",
            [*seen, subject.facts.stated(Key.MAX_BATCHED_TOKENS)],
            patch(subject, Key.MAX_BATCHED_TOKENS, enough),
        )
