"""A request in Edge-LLM's input file names an adapter that the file does not list.

Each `lora_name` must be a key of `available_lora_weights`.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin

NOT_LISTED = Message("LoRA name '{name:text}' not found in available_lora_weights", runtime="edge-llm")

_PLACEHOLDER = re.compile(r"(?i)(?:optional|your)[_ -]|[<{$]|\.\.\.")


@rule(
    runtimes=["edge-llm"],
    confirmed_by=[NOT_LISTED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            '{"requests": [{"messages": [1], "lora_name": "a"}]}',
            expect="The request's lora_name a is not in available_lora_weights",
        ),
        Example('{"requests": [{"messages": [1], "lora_name": "optional_adapter"}]}', expect=None),
        Example('{"requests": [{"messages": [1], "lora_name": "<adapter name>"}]}', expect=None),
        Example(
            '{"available_lora_weights": {"a": "/a"}, "requests": [{"messages": [1], "lora_name": "a"}]}', expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    fields = subject.settings.of(Origin.REQUEST)
    available = {each.spelling for each in fields if each.name.startswith("available_lora_weights.")}
    names = (each for each in subject.settings.all("*.lora_name", Origin.REQUEST) if each.value)
    unknown = next((each for each in names if each.text not in available and not _PLACEHOLDER.match(each.text)), None)
    if unknown or subject.confirmed:
        name = shorten(unknown.text, 120) if unknown else subject.field("name")
        yield error(
            title=f"The request's lora_name {name} is not in available_lora_weights",
            explanation="The input file must map each adapter's name to its weights, or the run stops.",
            fix=f"Add {name} to available_lora_weights, with the path of its processed safetensors file.",
            evidence=[unknown],
            certainty=LIKELY,
        )
