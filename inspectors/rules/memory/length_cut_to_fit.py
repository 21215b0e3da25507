"""An automatic context length was cut down to what the KV cache holds.

With `--max-model-len auto`, vLLM picks the longest that fits, so the limit moves with the free memory of each start.
This is advice until a prompt is refused for its length.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.budget import round_length
from inspectors.diagnosis.context.memory.load import more_cache
from inspectors.diagnosis.examples.memory import vllm_log
from inspectors.diagnosis.rule import CERTAIN, INFO, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.memory import MemoryNotice
from inspectors.facts.topics.requests import RequestSign


@rule(
    Scope.ENGINE,
    fires=[vllm_log("Auto-fit max_model_len: reduced from 131072 to 30512 to fit in available GPU memory")],
    silent=[vllm_log("Auto-fit max_model_len: full model context length 131072 fits")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(MemoryNotice.LENGTH_FITTED):
        length, holds = (int(seen[-1].details[name][:12]) for name in ("length", "holds"))
        yield Alarm(
            WARNING if subject.symptoms(RequestSign.PROMPT_ABOVE_CONTEXT) else INFO,
            CERTAIN,
            f"The context length was cut from {length:,} to {holds:,} tokens to fit the KV cache",
            "Longer requests are refused, and the limit may differ at the next start.",
            f"Set {subject.spell(Key.MAX_SEQ_LEN)} to {round_length(holds)} to keep it steady. {more_cache(subject)}",
            seen,
        )
