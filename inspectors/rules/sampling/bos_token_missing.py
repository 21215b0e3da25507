"""Prompts reach the model without its beginning-of-sequence token.

Triton's preprocessing model adds it only when `add_special_tokens` is true, and in TensorRT-LLM 0.9 and 0.10 an
unfilled placeholder counts as false. Llama and Mistral models lose some quality without it, and Gemma gives nonsense.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import requests
from inspectors.diagnosis.context.requests.sampling import BEGINNINGS, exchanges
from inspectors.diagnosis.examples.common import model_config, pbtxt
from inspectors.diagnosis.examples.requests import line
from inspectors.diagnosis.rule import INFO, LIKELY, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api
from inspectors.facts.versions import Span

UNFILLED_MEANS_NO_BOS = {"tensorrt-llm": Span("0.9", "0.11")}

_UNFILLED = pbtxt("python", add_special_tokens="${add_special_tokens}").replace("tensorrt_llm", "preprocessing")
_GEMMA = model_config(model_type="gemma") + pbtxt()
_OFF = _UNFILLED.replace("${add_special_tokens}", "false")


def _files(preprocessing: str, rest: str) -> dict[str, str]:
    return {"preprocessing/config.pbtxt": preprocessing, "notes.txt": rest}


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _files(_UNFILLED, "pip install tensorrt_llm==0.10.0\n" + _GEMMA),
            expect="Prompts get no BOS token, because add_special_tokens is unfilled",
        ),
        Example(
            _files(_OFF, _GEMMA + line(text_input="Name an ocean.", max_tokens=9)),
            expect="Prompts get no BOS token, because add_special_tokens is false",
        ),
        Example(_files(_UNFILLED, "pip install tensorrt_llm==0.11.0\n" + _GEMMA), expect=None),
        Example(_files(_OFF, _GEMMA + line(text_input="<bos>Name an ocean.", max_tokens=9)), expect=None),
        Example(
            _files(_OFF, _GEMMA.replace("gemma", "qwen2") + line(text_input="Name an ocean.", max_tokens=9)),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (written := subject.settings.get("add_special_tokens", Origin.PARAMETER)):
        return
    family = f"{subject.facts.text(Key.MODEL_TYPE)} {subject.facts.text(Key.ARCHITECTURE)}".lower()
    sent = next((each for each in requests(subject) if each.api is Api.GENERATE), None)
    is_off = subject.has(UNFILLED_MEANS_NO_BOS) if written.unresolved else sent and written.flag is False
    if not is_off or not re.search("gemma|llama|mi[sx]tral", family) or (sent and sent.prompt.startswith(BEGINNINGS)):
        return
    harms = "gemma" in family or any(each.rambles or each.is_gibberish for each in exchanges(subject))
    state = "unfilled" if written.unresolved else "false"
    explanation = "The model was trained with that token first, and gives worse answers without it."
    if written.unresolved:
        explanation += f" {subject.runtime} reads an unfilled placeholder as false."
    yield Problem(
        severity=WARNING if harms else INFO,
        certainty=LIKELY,
        title=f"Prompts get no BOS token, because add_special_tokens is {state}",
        explanation=explanation,
        fix="Set add_special_tokens to true in the preprocessing model's config.pbtxt, unless prompts carry the token.",
        evidence=[written, sent.evidence if sent else None],
        patch=edits.change(written, True),
    )
