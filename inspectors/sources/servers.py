"""A live reading, as the same kind of readings that files give."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from inspectors.diagnosis.catalogue import message_table
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.live.readings import EXPORTER, LiveModel, Server
from inspectors.facts.report import Source, Status
from inspectors.facts.symptom import Sign, Symptom
from inspectors.formats.text import Text
from inspectors.readers.logs.reader import read_log
from inspectors.runtimes import get_runtime
from inspectors.runtimes.live_interface import live_interfaces
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.triton.model_config import PbtxtConfig
from inspectors.sources.inputs import Inputs, failed


def read_server_answer(server: Server) -> Inputs:
    message = "; ".join(server.problems) or None
    if not server.runtime:
        return failed(server.address, message or "no answer", "server")
    status = Status.PARTIAL if message else Status.OK
    if server.runtime == EXPORTER:
        return Inputs([Source(server.address, "exporter", status, message)])
    main, is_host = Reading(server.address, Kind.SERVER, frozenset({server.runtime})), _is_host(server)
    if server.version:
        evidence = Evidence(server.address, None, f"version {server.version}")
        main.add(Key.SERVER_VERSION if is_host else Key.RUNTIME_VERSION, server.version, Standing.OBSERVED, evidence)
    state = Evidence(server.address, None, server.status)
    main.add(Key.SERVER_READY, server.status == "ready", Standing.OBSERVED, state)
    readings = [main]
    if is_host:
        for model in server.models:
            readings += _read_config(server, model)
            if model.failed:
                _read_reason(server.address, model, main)
    else:
        if server.models:
            main.facts += _pool(server, server.models[0])
        main.facts += _settings(server)
    return Inputs([Source(server.address, "server", status, message)], readings)


def _is_host(server: Server) -> bool:
    return not get_runtime(server.runtime).serves_llm


def _settings(server: Server) -> Iterator[Fact]:
    if not (live := live_interfaces().get(server.runtime or "")):
        return
    for key, names in live.settings.items():
        name = next((name for name in names.split() if name in server.settings), None)
        if name and (value := server.settings[name]) not in ("auto", "None"):
            with suppress(InputError):
                yield Fact.read(key, value, Standing.OBSERVED, Evidence(server.address, None, f"{name}={value}"), name)


def _pool(server: Server, model: LiveModel) -> Iterator[Fact]:
    figures = (
        (Key.POOL_BLOCKS, "blocks in the KV pool", model.kv_max_blocks),
        (Key.POOL_TOKENS, "tokens in the KV pool", model.kv_max_tokens),
        (Key.BLOCK_SIZE, "tokens in a block", model.kv_block_size),
    )
    for key, label, value in figures:
        evidence = Evidence(server.address, None, f"{model.name}: {label}: {value}")
        if value:
            with suppress(InputError):
                yield Fact.read(key, value, Standing.OBSERVED, evidence)


def _read_config(server: Server, model: LiveModel) -> list[Reading]:
    """The served config is what the server runs, so its facts are observed; and it loaded, so it is valid."""
    name = f"{server.address}/{model.name}/config.pbtxt"
    read = get_runtime(server.runtime).read_text
    readings = list(read(Text(name, model.config))) if read and model.config else []
    for reading in readings:
        reading.source, reading.kind = server.address, Kind.SERVER
        reading.facts = [replace(f, standing=Standing.OBSERVED) if f.standing.stated else f for f in reading.facts]
        reading.symptoms = []
        reading.records = [record for record in reading.records if not isinstance(record, PbtxtConfig)]
        has_host_blocks = Facts(reading.facts).count(Key.HOST_CACHE)  # which the gauge may count in
        reading.facts += [fact for fact in _pool(server, model) if not has_host_blocks or fact.key is Key.BLOCK_SIZE]
    return readings


def _read_reason(address: str, model: LiveModel, into: Reading) -> None:
    """A model's reason holds the same wording as the log, so the same signatures read it."""
    reason = model.reason or ""
    evidence = Evidence(address, None, f"{model.name}: UNAVAILABLE: {' '.join(reason.split())}")
    logs = read_log(address, [reason.encode()], message_table())
    symptoms = (symptom for log in logs for run in log.runs for symptom in run.symptoms)
    known = [symptom for symptom in symptoms if symptom.sign.fails and symptom.sign is not Sign.ERROR]
    into.runtimes = into.runtimes.union(*(log.runtimes for log in logs if _same_family(log, into)))
    details = {"model": model.name, "reason": reason.strip().partition("\n")[0]}
    if known:
        into.symptoms += [replace(s, evidence=evidence, details=s.details | {"model": model.name}) for s in known[:1]]
    else:
        into.symptoms.append(Symptom(Sign.MODEL_UNAVAILABLE, evidence, details))


def _same_family(log: Reading, server: Reading) -> bool:
    return all(get_runtime(runtime).family in server.runtimes for runtime in log.runtimes)
