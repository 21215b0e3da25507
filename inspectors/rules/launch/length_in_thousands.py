"""A length such as `128k` is 128,000 tokens, not 131,072.

vLLM reads a lower-case k as 1,000 and a capital as 1,024.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.rule import Example, Problem, Subject, info, rule
from inspectors.facts.settings import Origin

_SERVE = "vllm serve org/model --max-model-len "


@rule(
    runtimes=["vllm"],
    examples=[
        Example(_SERVE + "128k", expect="--max-model-len 128k is 128,000 tokens, not 131,072"),
        Example(_SERVE + "128K", expect=None),
        Example(_SERVE + "100k", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    length = subject.settings.get("max_model_len", Origin.LAUNCH)
    found = length and re.fullmatch(r"(\d{1,4})k", length.text)
    if length and found and (count := int(found[1])).bit_count() == 1:
        yield info(
            title=f"{length.spelling} {count}k is {count * 1000:,} tokens, not {count * 1024:,}",
            explanation="A lower-case k is 1,000, and a capital K is 1,024.",
            fix=f"Write {count}K if {count * 1024:,} was meant.",
            evidence=[length],
            patch=edits.change(length, f"{count}K"),
        )
