"""The input and output files of Edge-LLM's llm_inference."""

from collections.abc import Iterator

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.requests import Api, Reply
from inspectors.formats.json_text import JsonDocument
from inspectors.readers.requests.replies import reading_of
from inspectors.readers.requests.requests import add_sampling, fields_of, parts_of, request_at
from inspectors.runtimes.edge_llm.inputs import RUNTIMES
from inspectors.runtimes.reading import Kind, Reading

# The runtime's own limits, from 0.5.0. Up to 0.7.0 a message may have only 16 items.
MAX_BATCH_SIZE = 16
MAX_MESSAGES = 64
MAX_ITEMS = 18
MAX_TEXT_BYTES = 128 * 1024


def read_edge_llm_file(document: JsonDocument) -> Reading | None:
    if document.get("requests", 0, "messages") or "save_system_prompt_kv_cache" in document.root:
        return _read_requests(document)
    if isinstance(document.get("responses", 0, "output_text"), str):
        return _read_responses(document)
    return None


def _read_requests(document: JsonDocument) -> Reading:
    reading = Reading(document.text.name, Kind.REQUEST, RUNTIMES)
    add_sampling(reading, document, ())
    # One request with the flag is enough: it is set for that request's whole batch.
    flags = (path for path in document.spans if path[-1] == "save_system_prompt_kv_cache")
    if path := next((path for path in flags if document.get(*path) is True), None):
        reading.add(Key.SAVE_SYSTEM_PROMPT, True, Standing.CONFIGURED, document.quote(*path))
    fields = fields_of(document)
    indices = [
        index
        for index in _indices(document, "requests")
        if isinstance(document.get("requests", index, "messages"), list)
    ]
    reading.records += [request_at(document, ("requests", index, "messages"), Api.FILE, fields) for index in indices]
    if broken := next(_broken_limits(document, indices), None):
        reading.symptoms.append(broken)
    return reading


def _broken_limits(document: JsonDocument, indices: list[int]) -> Iterator[Symptom]:
    def over(reason: str, *path: str | int) -> Symptom:
        return Symptom(Sign.REQUEST_FILE_OVER_LIMIT, document.quote(*path), {"reason": reason}, logged=False)

    if isinstance(batch := document.get("batch_size"), int) and batch > MAX_BATCH_SIZE:
        yield over(f"batch_size is {batch}, and the limit is {MAX_BATCH_SIZE}", "batch_size")
    for index in indices:
        path = ("requests", index, "messages")
        messages = document.get(*path)
        if len(messages) > MAX_MESSAGES:
            yield over(f"a request has {len(messages)} messages, and the limit is {MAX_MESSAGES}", *path)
        for number, message in enumerate(messages):
            parts = list(parts_of(message)) if isinstance(message, dict) else []
            size = max((len(str(part.get("text")).encode(errors="replace")) for part in parts), default=0)
            if len(parts) > MAX_ITEMS:
                yield over(f"a message has {len(parts)} content items, and the limit is {MAX_ITEMS}", *path, number)
            if size > MAX_TEXT_BYTES:
                yield over(f"a text has {size:,} bytes, and the limit is {MAX_TEXT_BYTES:,}", *path, number)


def _indices(document: JsonDocument, name: str) -> range:
    items = document.get(name)
    return range(len(items) if isinstance(items, list) else 0)


def _read_responses(document: JsonDocument) -> Reading:
    paths = (("responses", index, "output_text") for index in _indices(document, "responses"))
    replies = [
        Reply(text, document.quote(*path), Api.FILE) for path in paths if isinstance(text := document.get(*path), str)
    ]
    return reading_of(document.text.name, Kind.RESPONSE, replies, RUNTIMES)
