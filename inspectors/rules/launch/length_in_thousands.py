"""A length such as `128k` is 128,000 tokens, not 131,072.

vLLM reads a lower-case k as 1,000 and a capital as 1,024.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import CERTAIN, INFO, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.launch import LaunchTrait

_SERVE = "vllm serve org/model --max-model-len "


@rule(Scope.ENGINE, fires=[_SERVE + "128k"], silent=[_SERVE + "128K", _SERVE + "100k"])
def check(subject: Subject) -> Iterator[Alarm]:
    length = subject.settings.get("max_model_len", Origin.LAUNCH)
    found = length and re.fullmatch(r"(\d{1,4})k", length.text)
    if length and found and (count := int(found[1])).bit_count() == 1 and subject.has(LaunchTrait.LOWER_CASE_K_IS_1000):
        yield Alarm(
            INFO,
            CERTAIN,
            f"{length.spelling} {count}k is {count * 1000:,} tokens, not {count * 1024:,}",
            "A lower-case k is 1,000, and a capital K is 1,024.",
            f"Write {count}K if {count * 1024:,} was meant.",
            [length],
            edits.change(length, f"{count}K"),
        )
