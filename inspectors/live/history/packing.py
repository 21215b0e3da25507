"""A reading as a few bytes: JSON without its long texts, compressed against an earlier reading of the same target."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from inspectors.facts.live.readings import Machine, Server

Reading = Server | Machine

LONG_TEXT = 512
SAMPLE_LIFE = 6 * 3600.0
_KINDS: dict[str, type[Reading]] = {"server": Server, "machine": Machine}
_REFERENCE = "\0"


class Packed(NamedTuple):
    target: str
    time: float
    status: int
    started: float | None
    served: float | None
    sample: int
    body: bytes
    texts: dict[int, bytes]
    """What the body refers to, by digest. The sample is one of them."""


class Packer:
    def __init__(self) -> None:
        self._last: dict[str, tuple[float, Packed]] = {}
        """For each target, when its sample was taken, and its latest reading."""

    def pack(self, target: str, reading: Reading) -> Packed:
        texts: dict[int, bytes] = {}
        kind = "server" if isinstance(reading, Server) else "machine"
        text = json.dumps(
            [kind, _without_long_texts(msgspec.to_builtins(reading), texts)], separators=(",", ":")
        ).encode()
        taken, sample = reading.time, text
        if target in self._last:
            earlier, last = self._last[target]
            # Readings that wait for room on the disk share one copy of each text.
            texts = {digest: last.texts.get(digest, body) for digest, body in texts.items()}
            if abs(taken - earlier) < SAMPLE_LIFE and len(text) < 1.25 * len(last.texts[last.sample]):
                taken, sample = earlier, last.texts[last.sample]
        compressor = zlib.compressobj(zdict=sample)
        body = compressor.compress(text) + compressor.flush()
        digest = _digest(sample)
        packed = Packed(target, float(reading.time), *_marks(reading), digest, body, texts | {digest: sample})
        self._last[target] = taken, packed
        return packed

    def forget(self, before: float) -> None:
        self._last = {target: entry for target, entry in self._last.copy().items() if entry[1].time >= before}


def unpack(body: bytes, sample: int, texts: Mapping[int, bytes]) -> Reading | None:
    """None for a row that is damaged, or not of this shape. A long text that was lost reads as None."""

    def restore(item: dict[str, Any]) -> Any:
        if _REFERENCE not in item:
            return item
        try:
            return texts[item[_REFERENCE]].decode(errors="surrogatepass")
        except KeyError:
            return None

    try:
        kind, plain = json.loads(zlib.decompressobj(zdict=texts[sample]).decompress(body), object_hook=restore)
        return msgspec.convert(plain, _KINDS[kind])
    except (zlib.error, msgspec.ValidationError, KeyError, TypeError, ValueError, RecursionError):
        return None


def _without_long_texts(plain: Any, texts: dict[int, bytes]) -> Any:
    if isinstance(plain, dict):
        return {key: _without_long_texts(item, texts) for key, item in plain.items() if key != _REFERENCE}
    if isinstance(plain, list | tuple):
        return [_without_long_texts(item, texts) for item in plain]
    if isinstance(plain, str) and len(plain) >= LONG_TEXT:
        body = plain.encode(errors="surrogatepass")
        texts[digest := _digest(body)] = body
        return {_REFERENCE: digest}
    return plain


def _digest(body: bytes) -> int:
    return int.from_bytes(hashlib.sha256(body).digest()[:8], signed=True)


def _marks(reading: Reading) -> tuple[int, float | None, float | None]:
    """What shows a change of status or a restart without unpacking: its states, its start, and its counters' sum."""
    if isinstance(reading, Machine):
        states = [reading.state, [gpu.status for gpu in reading.gpus], sorted(found.pid for found in reading.servers)]
        return zlib.crc32(json.dumps(states).encode()), None, None
    states = [reading.status, sorted({(model.name, model.state or "") for model in reading.models})]
    counters = [
        count
        for model in reading.models
        for count in (model.success_count, model.failure_count, model.generated_tokens, model.iterations)
        if count is not None
    ]
    started = None if reading.started is None else float(reading.started)
    return zlib.crc32(json.dumps(states).encode()), started, float(sum(counters)) if counters else None
