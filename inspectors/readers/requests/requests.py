"""The body of a request: the OpenAI API, Triton's generate endpoint, and SGLang's /generate."""

from collections.abc import Iterator
from typing import Any

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.topics.requests import Api, Media, Request
from inspectors.formats.json_text import JsonDocument, Path
from inspectors.runtimes.reading import Kind, Reading

SAMPLING = {
    Key.TEMPERATURE: "temperature",
    Key.TOP_P: "top_p runtime_top_p",
    Key.TOP_K: "top_k runtime_top_k",
    Key.PENALTY: "repetition_penalty",
    Key.STREAM: "stream streaming",
}

_SECTIONS: tuple[tuple[str, ...], ...] = (
    (),
    *((name,) for name in ("parameters", "sampling_parameters", "sampling_params", "extra_body")),
    ("chat_template_kwargs",),
    ("extra_body", "chat_template_kwargs"),
)
_PROMPTS = {"text_input": Api.GENERATE, "messages": Api.CHAT, "prompt": Api.COMPLETION}
_FOR_PICTURES = {"size", "num_inference_steps", "negative_prompt", "guidance_scale", "num_frames"}
_NATIVE_PROMPTS = {"text": Api.NATIVE, "input_ids": Api.NATIVE}


def read_request(document: JsonDocument) -> Reading | None:
    root = document.root
    if "prompt" in root and _FOR_PICTURES & root.keys():
        return None
    reading = Reading(document.text.name, Kind.REQUEST, hints=frozenset({"triton"} if "text_input" in root else ()))
    for section in _SECTIONS[:5]:
        add_sampling(reading, document, section)
    prompts = _PROMPTS | (_NATIVE_PROMPTS if "sampling_params" in root else {})
    name = next((name for name in prompts if name in root), None)
    # The arguments of a Python call get their record from the reader that knows which call it is.
    if name and not document.text.content[document.start : document.start + 1].isalpha():
        reading.records.append(request_at(document, (name,), prompts[name], fields_of(document)))
    return reading if name or len(reading.facts) > 1 else None


def add_sampling(reading: Reading, document: JsonDocument, section: tuple[str, ...]) -> None:
    """A value that a variable holds is left unknown."""
    for key, names in SAMPLING.items():
        if name := next((name for name in names.split() if document.get(*section, name) is not None), None):
            value, evidence = document.get(*section, name), document.quote(*section, name)
            reading.add(key, None if str(value).startswith("$") else value, Standing.CONFIGURED, evidence, name)


def fields_of(document: JsonDocument) -> dict[str, Setting]:
    return {
        name: Setting(Origin.REQUEST, name, name, value, document.quote(*section, name))
        for section in _SECTIONS
        if isinstance(entries := document.get(*section), dict)
        for name, value in entries.items()
    }


def request_at(document: JsonDocument, path: Path, api: Api, fields: dict[str, Setting]) -> Request:
    """`path` leads to the prompt, or to the messages."""
    prompt = document.get(*path)
    items = prompt if isinstance(prompt, list) else [prompt]
    messages = {index: item for index, item in enumerate(items) if isinstance(item, dict)}
    texts = [item for item in items[:1] if isinstance(item, str)]
    media = []
    for index, message in messages.items():
        for number, part in enumerate(parts_of(message)):
            kind = str(part.get("type")).removeprefix("input_").removesuffix("_url")
            if isinstance(part.get("text"), str):
                texts.append(part["text"])
            elif kind in ("image", "video", "audio"):
                address = part.get(f"{kind}_url") or part.get(kind)
                address = address.get("url") if isinstance(address, dict) else address
                place = (*path, index, "content", number) if isinstance(prompt, list) else path
                evidence = document.quote(*place) if place in document.spans else document.quote(*path)
                media.append(
                    Media(kind, address[:300] if isinstance(address, str) else "", str(message.get("role")), evidence)
                )
    roles = tuple(str(message.get("role") or "$")[:40] for message in messages.values())
    if len(roles) < len(items) or any(role.startswith("$") for role in roles):
        roles = ()
    parts = (part for message in messages.values() if message.get("role") == "system" for part in parts_of(message))
    system = "".join(part["text"] for part in parts if isinstance(part.get("text"), str))
    whole = document.whole and not isinstance(document.get("extra_body"), str)
    return Request(api, fields, "\n".join(texts), system, roles, tuple(media), document.quote(*path), whole)


def parts_of(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    content = message.get("content")
    parts = content if isinstance(content, list) else [content]
    for part in parts:
        yield part if isinstance(part, dict) else {"text": part}
