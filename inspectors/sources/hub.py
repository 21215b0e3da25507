"""A model on the Hugging Face Hub: its small config files, and the headers of its weights.

The library gives the address, the token and the connection. Its download functions are not used: they take some
refusals for a missing file, wait out a rate limit however long it lasts, and write to the user's cache.
"""

import asyncio
import io
import json
import os
import re
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from inspectors.facts.errors import InputError
from inspectors.facts.safe_text import shorten
from inspectors.formats.safetensors import INDEX, MAX_HEADER_BYTES, StoredTensor, read_header
from inspectors.live.deadline import within
from inspectors.live.threads import in_thread

CONFIG = "config.json"
OPTIONAL_CONFIGS = ("hf_quant_config.json", "generation_config.json")
MAX_CONNECTIONS = 8
MAX_RETRIES = 2
RETRY_SECONDS = 0.5
USUAL_HEADER = 100_000
"""Nearly every safetensors header ends within so many bytes, so one request is enough for it."""

_ADDRESS = re.compile(r"hf://(?:models/)?((?:\w[\w.-]{0,95}/)?\w[\w.-]{0,95})(?:@([\w./-]{1,200}?))?/?")
_TEMPORARY_STATUSES = (429, 500, 502, 503, 504)
_NO_SUCH_MODEL = "the Hub has no such model, or it is private and HF_TOKEN does not open it"
_REASONS_BY_CODE = {
    "GatedRepo": "the model is gated: accept its terms on the Hub, and set HF_TOKEN",
    "RepoNotFound": _NO_SUCH_MODEL,
    "RevisionNotFound": "the model has no such revision",
}


class HubModel(NamedTuple):
    files: dict[str, bytes]
    tensors: list[StoredTensor]
    """Empty when it has no safetensors, or lacks one of its shards."""


def fetch_model(address: str, timeout: float) -> HubModel:
    """Any file may decide the model's size, so a failure on one fails them all. Raises InputError."""
    if not (found := _ADDRESS.fullmatch(address)):
        raise InputError("a model on the Hub is written hf://org/name, or hf://org/name@revision")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # The library reads it when it is imported.
    from huggingface_hub import get_session, hf_hub_url
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    def get(name: str, headers: dict[str, str], seconds: float) -> Any:
        url = hf_hub_url(found[1], name, revision=found[2])
        return get_session().get(url, headers=build_hf_headers() | headers, timeout=seconds)

    repository = _Repository(get, time.monotonic() + timeout)
    try:
        return within(timeout, address, lambda: asyncio.run(asyncio.wait_for(repository.read(), timeout)))
    except TimeoutError:
        raise InputError(f"the Hub did not give all its files within {timeout:g} s; raise --timeout") from None


class _Repository:
    def __init__(self, get: Callable[[str, dict[str, str], float], Any], deadline: float) -> None:
        self._send, self._deadline = get, deadline
        self._connections = asyncio.Semaphore(MAX_CONNECTIONS)

    async def read(self) -> HubModel:
        if (config := await self._file(CONFIG)) is None:
            raise InputError(f"the model has no {CONFIG}")
        files = {CONFIG: config}
        for name in OPTIONAL_CONFIGS:
            if (content := await self._file(name)) is not None:
                files[name] = content
        return HubModel(files, await self._tensors())

    async def _tensors(self) -> list[StoredTensor]:
        if (tensors := await self._header("model.safetensors")) is not None:
            return tensors
        if (index := await self._file(INDEX)) is None:
            return []
        try:
            names = sorted(set(map(str, json.loads(index)["weight_map"].values())))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(f"its {INDEX} is not valid") from None
        shards = await asyncio.gather(*map(self._header, names))
        return [] if None in shards else [tensor for shard in shards for tensor in shard or ()]

    async def _header(self, name: str) -> list[StoredTensor] | None:
        if (start := await self._file(name, USUAL_HEADER)) is None:
            return None
        length = int.from_bytes(start[:8], "little")
        if len(start) - 8 < length <= MAX_HEADER_BYTES:
            start = await self._file(name, 8 + length) or b""
        try:
            return read_header(io.BytesIO(start), size=sys.maxsize)  # The Hub stores no half-uploaded file.
        except InputError as error:
            raise InputError(f"{shorten(name, 80)}: {error}") from None

    async def _file(self, name: str, first_bytes: int | None = None) -> bytes | None:
        """None only when the Hub says that there is no such file."""
        async with self._connections:
            reply = await in_thread(lambda: self._get(name, first_bytes))
            for _ in range(MAX_RETRIES):
                asked = reply.headers.get("Retry-After", "")
                pause = float(asked) if asked.isdecimal() else RETRY_SECONDS
                if reply.status_code not in _TEMPORARY_STATUSES or time.monotonic() + pause >= self._deadline:
                    break
                await asyncio.sleep(pause)
                reply = await in_thread(lambda: self._get(name, first_bytes))
        code = reply.headers.get("X-Error-Code")
        if reply.status_code in (200, 206):
            return bytes(reply.content)
        # A mirror may give no code. After a redirect, though, the file exists and its storage has failed.
        if reply.status_code == 404 and (code == "EntryNotFound" or not (code or reply.history)):
            return None
        raise InputError(_REASONS_BY_CODE.get(code) or _refusal(name, reply.status_code))

    def _get(self, name: str, first_bytes: int | None) -> Any:
        """The type of the reply, and of the errors, depends on the library's release."""
        headers = {"Range": f"bytes=0-{first_bytes - 1}"} if first_bytes else {}
        try:
            return self._send(name, headers, self._deadline - time.monotonic())
        except Exception as error:
            if time.monotonic() >= self._deadline:
                raise TimeoutError from None
            cause = shorten(" ".join(str(error).split()), 160)
            raise InputError(f"the Hub did not give its {shorten(name, 80)}: {cause}") from None


def _refusal(name: str, status: int) -> str:
    if status == 401 and name == CONFIG:
        return _NO_SUCH_MODEL  # The Hub does not tell a stranger which models exist.
    refusal = f"the Hub answered {status} for its {shorten(name, 80)}"
    if status in (401, 403):
        return f"{refusal}; check HF_TOKEN, and any proxy on the way"
    return f"{refusal}; try again later" if status in _TEMPORARY_STATUSES else refusal
