"""KServe v2 requests, as URLs, JSON or tritonclient code."""

import re
from collections.abc import Iterator
from operator import itemgetter

from inspectors.facts.fact import Evidence
from inspectors.facts.safe_text import shorten
from inspectors.facts.served import Shape
from inspectors.facts.topics.clients import ControlCall, InferRequest, ModelCall, SentTensor
from inspectors.formats.json_text import JsonDocument
from inspectors.formats.limits import capped
from inspectors.formats.python_calls import UNKNOWN, find_calls
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Kind, Reading

MAX_CALLS = 50
MAX_TENSORS = 200

_URL = re.compile(
    r"(?::(?P<port>\d{2,5}))?/v2/models/(?P<model>[\w.-]{1,200})(?:/versions/(?P<version>\d{1,18}))?"
    r"/(?P<endpoint>infer|generate_stream|generate)\b"
)
_CONTROL = re.compile(r"/v2/repository/models/[^/\s]{1,200}/(?:un)?load\b")
_CLIENT = re.compile(r"\b(\w{0,40})\.InferInput\(")
_HINT = frozenset({"triton"})


def read_calls(text: Text) -> Iterator[Reading]:
    yield from _read_urls(text)
    if "InferInput(" in text.content:
        yield from _read_script(text)


def _read_script(text: Text) -> Iterator[Reading]:
    """A tritonclient script. Its inputs are known to be for a model only if it has one client and one call."""

    def literal(value: object) -> str | None:
        return shorten(value, 200) if isinstance(value, str) and not value.startswith(UNKNOWN) else None

    tensors, records = [], list[object]()
    is_single = text.content.count("infer(") == 1 and len(set(_CLIENT.findall(text.content))) == 1
    for call in find_calls(text, ["InferInput", "infer"]):
        names = ("model_name",) if call.name == "infer" else ("name", "shape", "datatype")
        given, at = dict(zip(names, call.positional, strict=False)) | call.arguments.root, call.arguments.quote()
        name = literal(given.get(names[0]))
        if name and call.name == "InferInput":
            shape = None if ".set_shape(" in text.content else _shape(given.get("shape"))
            tensors.append(SentTensor(name, literal(given.get("datatype")), shape, None, at))
        elif name and is_single:
            records.append(ModelCall(name, None, "infer", None, at))
    if tensors:
        records.append(InferRequest(tuple(tensors), whole=False))
        yield Reading(text.name, Kind.MENTION, hints=_HINT, records=records)


def _sent_urls(text: Text) -> Iterator[re.Match[str]]:
    """A server's own log has the paths too, but without a host."""
    senders = {number for number, line in enumerate(text.lines, 1) if "curl" in line or "://" in line}
    return (found for found in _URL.finditer(text.content) if text.line_at(found.start()) in senders)


def _read_urls(text: Text) -> Iterator[Reading]:
    if "/v2/" not in text.content:
        return
    calls: list[object] = []
    if found := _CONTROL.search(text.content):
        line = text.lines[(number := text.line_at(found.start())) - 1]
        if "curl" in line and not line.lstrip().startswith("#"):
            calls.append(ControlCall(Evidence(text.name, number, line)))
    for found in capped(_sent_urls(text), MAX_CALLS, "different requests", key=itemgetter(0), of_traffic=True):
        line = text.lines[(number := text.line_at(found.start())) - 1]
        version, port = (int(found[name]) if found[name] else None for name in ("version", "port"))
        calls.append(ModelCall(found["model"], version, found["endpoint"], port, Evidence(text.name, number, line)))
    if calls:
        yield Reading(text.name, Kind.MENTION, hints=_HINT, records=calls)


def read_infer_request(document: JsonDocument) -> Reading | None:
    """A model's metadata lists `inputs` too, but with no data, and beside its platform."""
    items = document.get("inputs")
    if not isinstance(items, list) or "platform" in document.root:
        return None
    tensors = tuple(
        SentTensor(
            shorten(item["name"], 200),
            shorten(kind, 40) if isinstance(kind := item.get("datatype"), str) else None,
            _shape(item.get("shape")),
            _count(item["data"]) if document.whole and isinstance(item.get("data"), list) else None,
            document.quote("inputs", index),
        )
        for index, item in enumerate(capped(items, MAX_TENSORS, "tensors in one request"))
        if isinstance(item, dict) and isinstance(item.get("name"), str) and item.keys() & {"data", "parameters"}
    )
    if not any(tensor.type for tensor in tensors):
        return None
    request = InferRequest(tensors, document.whole and len(tensors) == len(items))
    return Reading(document.text.name, Kind.REQUEST, hints=_HINT, records=[request])


def _shape(value: object) -> Shape | None:
    if not isinstance(value, list) or len(value) > 64:
        return None
    return tuple(value) if all(type(size) is int and abs(size) < 2**63 for size in value) else None


def _count(data: list[object]) -> int:
    return sum(_count(item) if isinstance(item, list) else 1 for item in data)
