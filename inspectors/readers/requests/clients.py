"""Requests in Python code: calls of the OpenAI client, and a script's SamplingParams."""

import re
from itertools import islice

from inspectors.facts.topics.requests import Api, Call, Request
from inspectors.formats import python_calls
from inspectors.readers.requests.requests import fields_of, read_request, request_at
from inspectors.runtimes.reading import Kind, Reading

_PRINTED = {"n", "stop_token_ids", "ignore_eos", "presence_penalty"}
"""A log prints every field of each request, and a script sets only a few."""
_BASE = re.compile(r"""(?:base_url|api_base)\s?=\s?["']https?://[\w.-]+(?::(?P<port>\d{1,5}))?(?P<path>[\w/.-]*)["']""")


def read_client_call(call: python_calls.PythonCall) -> Reading | None:
    document, text = call.arguments, call.arguments.text
    known = {name: value for name, value in document.root.items() if not str(value).startswith(python_calls.UNKNOWN)}
    if known and call.name == "SamplingParams":
        known["prompt"] = None
    literals = document._replace(root=known, whole=False)
    if reading := read_request(literals):
        reading.keep_document(literals)
    reading = reading or Reading(text.name, Kind.REQUEST)
    fields, is_chat = fields_of(document), text.content.endswith(".chat.", 0, document.start)
    prompt = "messages" if is_chat else "prompt"
    if call.name == "SamplingParams" and not fields.keys() >= _PRINTED:
        reading.records.append(Request(Api.LIBRARY, fields, "", "", (), (), document.quote(), document.whole))
    elif prompt in fields:
        reading.records.append(request_at(document, (prompt,), Api.CHAT if is_chat else Api.COMPLETION, fields))
        bases = list(islice(_BASE.finditer(text.content), 2))
        if len(bases) == 1:
            base = bases[0]
            path = base["path"].rstrip("/") + ("/chat/completions" if is_chat else "/completions")
            port, end = int(base["port"]) if base["port"] else None, text.line_at(document.end)
            reading.records.append(Call(port, path, text.quote(*base.span()), end))
    return reading if reading.records or reading.facts or reading.settings else None
