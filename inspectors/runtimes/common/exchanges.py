"""Requests and responses: Triton's generate endpoint, the OpenAI API, and output quoted in prose."""

import re
from collections.abc import Iterator

from inspectors.facts.deployment import Output
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.formats.json_text import JsonDocument, Path
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Kind, Reading

SAMPLING = {
    Key.TEMPERATURE: "temperature",
    Key.TOP_P: "top_p runtime_top_p",
    Key.TOP_K: "top_k runtime_top_k",
    Key.PENALTY: "repetition_penalty",
    Key.STREAM: "stream streaming",
}
_PROMPTS = ("text_input", "prompt", "messages")
_OUTPUTS: tuple[Path, ...] = (
    ("text_output",),
    ("generated_text",),
    ("choices", 0, "text"),
    ("choices", 0, "message", "content"),
)

# `output:` or run.py's `Output [Text 0 Beam 0]:`, then the text up to the next blank line.
_QUOTED_OUTPUT = re.compile(
    r"^(?:[\w .*#>|-]{0,40}\b)?(?:[Oo]utput|[Rr]esponse|[Aa]nswer|[Rr]esult|输出|回答)"
    r"(?: is| was| \[Text[^\]\n]{0,20}\])?\**[:：]\**\s{0,6}(?:```\w*\n)?"
    r"(?![{\[\s]|[IWE]\d{4} )(?P<text>[^\n]++(?:\n(?!\r\n|\[|```|[IWE]\d{4} )[^\n]++){0,200}+)",
    re.MULTILINE,
)
_LOG_LIKE = re.compile(r"\b(?:INFO|WARN(?:ING)?|ERROR|DEBUG)\b")


def read_exchange(document: JsonDocument) -> Reading | None:
    hints = frozenset({"triton"} if {"text_input", "text_output"} & document.root.keys() else ())
    for path in _OUTPUTS:
        if isinstance(text := document.get(*path), str):
            return Reading(
                document.text.name, Kind.RESPONSE, hints=hints, outputs=[Output(text, document.quote(*path))]
            )
    reading = Reading(document.text.name, Kind.REQUEST, hints=hints)
    for section in ((), ("parameters",), ("sampling_parameters",)):
        reading.add_json(document, section, SAMPLING, Standing.CONFIGURED)
    is_request = len(reading.facts) > 1 or any(name in document.root for name in _PROMPTS)
    return reading if is_request else None


def read_quoted_output(text: Text) -> Iterator[Reading]:
    outputs = [
        Output(found["text"], Evidence(text.name, text.line_at(found.start("text")), found["text"].split("\n")[0]))
        for found in _QUOTED_OUTPUT.finditer(text.content)
        if not _LOG_LIKE.search(found["text"])
    ]
    if outputs:
        yield Reading(text.name, Kind.MENTION, outputs=outputs[-20:])
