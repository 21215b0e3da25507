"""KServe v2 requests, as URLs, JSON or tritonclient code, and what the configs at hand foretell of them."""

import re
from collections.abc import Iterator, Mapping
from math import prod
from operator import itemgetter

from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Evidence
from inspectors.facts.safe_text import shorten
from inspectors.facts.served import ServedModel, Shape, Tensor, fits, show_shape
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.clients import ClientSign, ControlCall, InferRequest, ModelCall, SentTensor
from inspectors.facts.topics.containers import Container
from inspectors.facts.units import listed
from inspectors.facts.vocabulary import AnySign
from inspectors.formats.json_text import JsonDocument
from inspectors.formats.limits import capped
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.topic import foretold
from inspectors.runtimes.triton.ensembles import is_decoupled
from inspectors.runtimes.triton.layout import Repository

MAX_CALLS = 50
MAX_TENSORS = 200

_URL = re.compile(
    r"(?::(?P<port>\d{2,5}))?/v2/models/(?P<model>[\w.-]{1,200})(?:/versions/(?P<version>\d{1,18}))?"
    r"/(?P<endpoint>infer|generate_stream|generate)\b"
)
_CONTROL = re.compile(r"/v2/repository/models/[^/\s]{1,200}/(?:un)?load\b")
_CLIENT = re.compile(r"\b(\w{0,40})\.InferInput\(")
_TYPES = re.compile(r"BOOL|BYTES|U?INT(?:8|16|32|64)|FP(?:16|32|64)|BF16")
_HINT = frozenset({"triton"})


def read_calls(text: Text) -> Iterator[Reading]:
    yield from _read_urls(text)
    yield from _read_script(text) if "InferInput(" in text.content else ()


def _read_script(text: Text) -> Iterator[Reading]:
    """A tritonclient script. Its inputs are known to be for a model only if it has one client and one call."""
    from inspectors.formats.python_calls import UNKNOWN, find_calls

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


def call_faults(deployment: Deployment) -> Iterator[Symptom]:
    repository = Repository(deployment)
    models, calls = repository.models, deployment.records_of(ModelCall)
    for call in calls:
        yield from _call(call, repository, deployment)
    if controls := deployment.records_of(ControlCall):
        flags = deployment.settings.of(Origin.LAUNCH)
        mode = deployment.settings.get("model_control_mode", Origin.LAUNCH)
        # Only the server's own command shows that the flag is absent.
        is_whole = any(flag.name in ("model_repository", "model_store") for flag in flags)
        if (mode and not mode.unresolved and mode.text.lower() != "explicit") or (is_whole and not mode):
            yield foretold(ClientSign.CONTROL_REFUSED, controls[0].evidence)
    for request in deployment.records_of(InferRequest):
        yield from _alone(request)
        if model := _addressee(request, calls, models):
            yield from _against(request, model)


def _call(call: ModelCall, repository: Repository, deployment: Deployment) -> Iterator[Symptom]:
    moved = deployment.settings.get("http_port grpc_port", Origin.LAUNCH)
    mapped = any(container.ports for container in deployment.records_of(Container))
    if call.port == 8001 and not moved and not mapped and Kind.LAUNCH in deployment.kinds:
        yield foretold(ClientSign.HTTP_TO_GRPC, call.evidence)
    if not (model := repository.models.get(call.model)):
        return
    versions = repository.loaded_versions(call.model)
    if versions and call.version is not None and call.version not in versions:
        details = {"asked": str(call.version), "present": listed([*map(str, versions[:8])])}
        yield foretold(ClientSign.VERSION_UNKNOWN, call.evidence, model=call.model, **details)
    if call.endpoint == "infer" and is_decoupled(model, repository.models):
        yield foretold(ClientSign.UNARY_CALL, call.evidence, model=call.model)
    sent = deployment.settings.of(Origin.REQUEST)
    if "@" not in call.evidence.text:  # else its body is in another file
        sent = [setting for setting in sent if setting.evidence.source == call.evidence.source]
    names = {word for setting in sent for word in setting.name.split(".")}
    missing = [tensor for tensor in model.takes if not tensor.optional and tensor.name not in names]
    if (
        call.endpoint != "infer"
        and sent
        and missing
        and len({each.model for each in deployment.records_of(ModelCall)}) == 1
    ):
        yield from _missing(model, missing, sent[0].evidence)


def _addressee(request: InferRequest, calls: list[ModelCall], models: Mapping[str, ServedModel]) -> ServedModel | None:
    """The one model that is called, or the only one that has the request's inputs."""
    called = {call.model for call in calls if call.endpoint == "infer"}
    if len(called) == 1:
        return models.get(called.pop())
    names = {tensor.name for tensor in request.tensors}
    fitting = [model for name, model in models.items() if names <= {*model.inputs} and (name in called or not called)]
    return fitting[0] if len({id(model) for model in fitting}) == 1 else None


def _alone(request: InferRequest) -> Iterator[Symptom]:
    for sent in request.tensors:
        if sent.type and not _TYPES.fullmatch(sent.type) and "$" not in sent.type:
            yield foretold(ClientSign.TYPE_UNKNOWN, sent.evidence, tensor=sent.name, sent=sent.type)
        elif sent.type in ("FP16", "BF16") and sent.elements:
            yield foretold(ClientSign.TYPE_NEEDS_BINARY, sent.evidence, tensor=sent.name, sent=sent.type)
        elif sent.shape and sent.elements is not None and sent.elements != prod(sent.shape):
            details = {"sent": show_shape(sent.shape), "elements": f"{sent.elements:,}"}
            yield foretold(ClientSign.ELEMENTS_DIFFER, sent.evidence, tensor=sent.name, **details)


def _missing(model: ServedModel, missing: list[Tensor], at: Evidence) -> Iterator[Symptom]:
    names = listed([tensor.name for tensor in missing[:5]])
    for evidence in (at, missing[0].evidence):
        yield foretold(ClientSign.INPUTS_MISSING, evidence, model=model.name or "", missing=names)


def _against(request: InferRequest, model: ServedModel) -> Iterator[Symptom]:
    takes, name = {tensor.name: tensor for tensor in model.takes}, model.name or ""
    if not takes:
        return
    if unknown := [sent for sent in request.tensors if sent.name not in takes and model.whole]:
        details = {"side": "input", "tensor": unknown[0].name, "allowed": listed(list(takes)[:8])}
        yield foretold(ClientSign.TENSOR_UNKNOWN, unknown[0].evidence, model=name, **details)
    given = {sent.name for sent in request.tensors}
    missing = [tensor for tensor in model.takes if not tensor.optional and tensor.name not in given]
    if missing and request.whole and not unknown:
        yield from _missing(model, missing, request.tensors[0].evidence)
    batches: dict[int, SentTensor] = {}
    for sent in (sent for sent in request.tensors if sent.name in takes):
        for sign, details in _tensor(sent, takes[sent.name], model):
            for evidence in (sent.evidence, takes[sent.name].evidence):
                yield foretold(sign, evidence, model=name, tensor=sent.name, **details)
        if model.max_batch_size and sent.shape and len(sent.shape) > len(takes[sent.name].dims or sent.shape):
            batches.setdefault(sent.shape[0], sent)
    for sent in list(batches.values())[1:2]:
        yield foretold(ClientSign.BATCHES_DIFFER, sent.evidence, model=name, tensor=sent.name)


def _tensor(sent: SentTensor, tensor: Tensor, model: ServedModel) -> Iterator[tuple[AnySign, dict[str, str]]]:
    expected = (tensor.type or "").removeprefix("TYPE_").replace("STRING", "BYTES")
    if expected and sent.type != expected and _TYPES.fullmatch(sent.type or ""):
        yield ClientSign.TYPE_REFUSED, {"sent": sent.type or "", "expected": expected}
    most = model.max_batch_size
    if sent.shape is None or tensor.dims is None or most is None:
        return
    full = (-1, *tensor.dims) if most else tensor.dims
    if not fits(full, sent.shape):
        yield ClientSign.SHAPE_REFUSED, {"sent": show_shape(sent.shape), "expected": show_shape(full)}
    elif 0 < most < sent.shape[0]:
        yield ClientSign.BATCH_TOO_LARGE, {"size": str(sent.shape[0]), "most": str(most)}
