"""A hybrid model's large KV blocks keep short prefixes from being reused.

vLLM grows the block until one page holds a recurrent layer's state, and reuses only whole blocks.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.memory import vllm_log
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, info, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REUSES_WHOLE_STATE_BLOCKS = {"vllm": Span("0.15")}

LARGE = 256
_LAUNCH = "vllm serve org/model --enable-prefix-caching\n"
_GROWN = vllm_log(
    "Setting attention block size to 784 tokens to ensure that the page is large enough", version="0.19.0"
)


@rule(
    Scope.ENGINE,
    examples=[
        Example(_LAUNCH + _GROWN, expect="Prefix caching hits only on shared prefixes of 784 tokens or more"),
        Example(_LAUNCH.replace("--enable", "--no-enable") + _GROWN, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    block, reuse = subject.facts.get(Key.BLOCK_SIZE, Standing.OBSERVED), subject.facts.stated(Key.KV_REUSE)
    if not (block and reuse and reuse.value and subject.has(REUSES_WHOLE_STATE_BLOCKS)):
        return
    if (subject.facts.count(Key.BLOCK_SIZE) or 0) > LARGE:
        yield info(
            title=f"Prefix caching hits only on shared prefixes of {block} or more",
            explanation="One block must be large enough for a recurrent layer's state, and only whole blocks are "
            "reused.",
            fix="Nothing is wrong. Expect a hit rate near zero where the prompts share less than that.",
            evidence=[block, reuse],
        )
