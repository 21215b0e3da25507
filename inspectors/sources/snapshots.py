"""Opens a snapshot: its files are read again, with today's readers."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

import msgspec

from inspectors.facts.errors import InputError
from inspectors.facts.excerpt import Excerpt
from inspectors.facts.fact import Fact
from inspectors.facts.live.readings import EXPORTER
from inspectors.facts.live.window import Window
from inspectors.facts.report import Source, Status
from inspectors.facts.safe_text import safe
from inspectors.facts.snapshot import FORMAT, File, Measured, Snapshot
from inspectors.facts.units import MIB
from inspectors.facts.vocabulary import KEYS
from inspectors.formats.moments import write_moment
from inspectors.formats.streams import stream_of
from inspectors.runtimes import runtime_ids
from inspectors.runtimes.reading import Kind, Reading
from inspectors.sources.inputs import Gathered, Inputs, Opened, layout_of

MAX_SNAPSHOT_BYTES = 64 * MIB
MAX_LINES = 2 * 10**9
"""Over all files. Each line that was left out is read as an empty one."""


StreamReader = Callable[[str, IO[bytes], bool], Inputs]
"""`read_stream`. It is passed in, because a snapshot is itself one of the things that it reads."""


def is_snapshot(start: bytes) -> bool:
    opening = start.lstrip()
    return opening.startswith(b"{") and b'"servescope_snapshot"' in opening[:200]


def read_snapshot(name: str, data: bytes, is_whole: bool, read_stream: StreamReader) -> Inputs:
    """Raises InputError."""
    if not is_whole:
        raise InputError(f"it is larger than {MAX_SNAPSHOT_BYTES // MIB} MiB, which is the limit for a snapshot")
    snapshot = _parse(data)
    try:
        opened = Opened(name, snapshot, unpack(snapshot, read_stream))
        made = f"made at {write_moment(snapshot.time).replace('T', ' ')} UTC by Servescope {snapshot.made_by[:20]}"
    except Exception as error:
        raise InputError(describe_damage(error)) from None
    return Inputs([Source(name, "snapshot", Status.OK, made)], snapshots=[opened])


def describe_damage(error: Exception) -> str:
    return f"it is a damaged snapshot ({type(error).__name__}: {error})"


def _parse(data: bytes) -> Snapshot:
    def finite(text: str) -> float:
        if not math.isfinite(number := float(text)):
            raise ValueError(text)
        return number

    def bounded(text: str) -> int:
        finite(text)  # a larger whole number would overflow in arithmetic
        return int(text)

    try:
        plain = json.loads(data, parse_constant=finite, parse_float=finite, parse_int=bounded)
    except (ValueError, RecursionError) as error:
        is_cut = isinstance(error, UnicodeError) or not data.rstrip().endswith(b"\n}")
        raise InputError(f"it is a snapshot that is {'cut off' if is_cut else 'damaged'}; copy it again") from None
    if type(version := plain.get("servescope_snapshot")) is not int or version < 1:
        raise InputError("it is not a snapshot that Servescope made: its format version is no whole number from 1")
    if version > FORMAT:
        raise InputError(f"it is a snapshot of format {version}, and this Servescope reads up to {FORMAT}; upgrade it")
    try:
        # A file's lines are made safe by its reader. All else may come from anyone, and is shown as it is.
        others = _safe_texts({key: value for key, value in plain.items() if key not in ("files", "report")})
        snapshot = msgspec.convert(others | {"files": plain.get("files", [])}, Snapshot)
        _check(snapshot)
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise InputError(f"it is a damaged snapshot ({error})") from None
    return snapshot


def _safe_texts(value: Any) -> Any:
    if isinstance(value, dict):
        return {safe(key): _safe_texts(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_safe_texts(item) for item in value]
    return safe(value) if isinstance(value, str) else value


def _check(snapshot: Snapshot) -> None:
    servers = [server for readings in snapshot.servers for server in readings]
    machines = [*snapshot.machine, *(server.machine for server in servers if server.machine)]
    runtimes = {each.runtime for each in servers} | {found.runtime for each in machines for found in each.servers}
    runtimes |= {process.orphan_of for each in machines for gpu in each.gpus for process in gpu.processes}
    if unknown := runtimes - {None, EXPORTER, *runtime_ids()}:
        raise ValueError(f"it names a runtime that is unknown here: {str(unknown.pop())[:40]}")
    last_lines = (max((passage.line for passage in file.passages), default=0) for file in snapshot.files)
    if sum(last_lines) > MAX_LINES:
        raise ValueError("its line numbers are not possible")


def unpack(snapshot: Snapshot, read_stream: StreamReader) -> Gathered:
    inputs = layout_of(snapshot.folders)
    readings = []
    for file in snapshot.files:
        read = _read_file(file, read_stream)
        readings += read.readings
        if file.exact:
            inputs.originals |= read.originals
    inputs.sources, inputs.readings = list(snapshot.sources), readings + inputs.readings
    seconds = snapshot.window_seconds
    servers = [Window(readings, seconds) for readings in snapshot.servers if readings]
    return Gathered(inputs, servers, Window(snapshot.machine, seconds) if snapshot.machine else None)


def _text(file: File) -> Iterator[bytes]:
    """Its passages at their own line numbers."""
    line = 1
    for passage in file.passages:
        for gap in range(passage.line - line, 0, -MIB):
            yield b"\n" * min(gap, MIB)
        yield "\n".join(passage.lines).encode(errors="replace")
        line = passage.line + len(passage.lines) - 1


def _read_file(file: File, read_stream: StreamReader) -> Inputs:
    inputs = read_stream(file.name, stream_of(_text(file)), file.named)
    main = next((each for each in inputs.readings if each.kind not in (Kind.MENTION, Kind.LOG)), None)
    if main:
        main.instance = safe(file.instance) if file.instance else main.instance
        main.facts += _facts_beside(file.measured, main.facts)
    named = [each for each in inputs.readings if each.kind is Kind.MENTION]
    for mention in file.mentions:
        hints = frozenset(mention.runtimes).intersection(runtime_ids())
        same = [each for each in named if each.hints == hints]
        facts = _facts_beside(mention.facts, [fact for each in same for fact in each.facts])
        if facts or (hints and not same):
            excerpt = inputs.readings[0].excerpt if inputs.readings else Excerpt(file.name)
            inputs.readings.append(Reading(safe(file.name), Kind.MENTION, hints=hints, facts=facts, excerpt=excerpt))
    return inputs


def _facts_beside(stored: list[Measured], read: list[Fact]) -> list[Fact]:
    """The stored facts that the readers did not find in the text."""
    facts = []
    for each in (each for each in stored if each.key in KEYS):
        with suppress(InputError):
            fact = Fact.read(KEYS[each.key], each.value, each.standing, each.evidence)
            if not any((other.key, other.value) == (fact.key, fact.value) for other in read):
                facts.append(fact)
    return facts
