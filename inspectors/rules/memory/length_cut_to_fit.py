"""An automatic context length was cut down to what the KV cache holds.

With `--max-model-len auto`, vLLM picks the longest that fits, so the limit moves with the free memory of each start.
This is advice until a prompt is refused for its length.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.advice import more_cache
from inspectors.diagnosis.context.memory.budget import round_length
from inspectors.diagnosis.examples.memory import vllm_log
from inspectors.diagnosis.rule import INFO, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.diagnosis.symptoms.memory import LENGTH_FITTED
from inspectors.diagnosis.symptoms.requests import PROMPT_ABOVE_CONTEXT
from inspectors.facts.keys import Key


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            vllm_log("Auto-fit max_model_len: reduced from 131072 to 30512 to fit in available GPU memory"),
            expect="The context length was cut from 131,072 to 30,512 tokens to fit the",
        ),
        Example(vllm_log("Auto-fit max_model_len: full model context length 131072 fits"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(LENGTH_FITTED):
        length, holds = (seen[-1].number(name) or 0 for name in ("length", "holds"))
        yield Problem(
            severity=WARNING if subject.symptoms(PROMPT_ABOVE_CONTEXT) else INFO,
            title=f"The context length was cut from {length:,} to {holds:,} tokens to fit the KV cache",
            explanation="Longer requests are refused, and the limit may differ at the next start.",
            fix=f"Set {subject.spell(Key.MAX_SEQ_LEN)} to {round_length(holds)} to keep it steady. "
            f"{more_cache(subject)}",
            evidence=seen,
        )
