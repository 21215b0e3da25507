"""One reading of a Triton server: models, statistics, metrics and configs."""

import time
from dataclasses import dataclass, replace
from typing import Any

from google.protobuf import text_format

from inspectors.facts.live.readings import LiveModel, Server
from inspectors.facts.safe_text import safe, shorten
from inspectors.live.servers.address import Address
from inspectors.live.servers.errors import Refused, ServerError
from inspectors.live.servers.http import HttpClient
from inspectors.live.servers.metrics_pages import PageReader
from inspectors.live.servers.parts import REFRESH, part
from inspectors.live.servers.triton_clients import TritonGrpcClient, TritonHttpClient
from inspectors.live.threads import in_thread_if
from inspectors.runtimes.live_models import MAX_VALUE, first_models, model_key

_MAX_BATCH_SIZES = 256
_MAX_STEPS = 100
_SHORT_CONFIG, _MAX_CONFIG_BYTES = 20_000, 1_000_000
_FROM_STATISTICS = ("success_count", "failure_count", "request_ns", "queue_ns", "compute_ns")

Models = dict[tuple[str, str], LiveModel]
"""By name and version as the server spells them."""


@dataclass
class _Config:
    read: float
    finished: int
    """The model's count at the last poll. It falls when the model is loaded again."""
    backend: str | None = None
    steps: tuple[str, ...] = ()
    batches: bool = True
    text: str | None = None
    problem: str | None = None


class TritonReader:
    def __init__(self, client: HttpClient, pages: PageReader, address: Address) -> None:
        self._pages, self._address = pages, address
        self._client = TritonGrpcClient(address) if address.is_grpc else TritonHttpClient(client, address)
        self._configs: dict[tuple[str, str], _Config] = {}
        self._slow = False

    def failed(self, reached: bool) -> None:
        """Configs that did not all fit into one reading are kept, so that the next one gets further."""
        if not (reached and self._slow):
            self._configs = {}
            if isinstance(self._client, TritonGrpcClient):
                self._client.reset()

    def close(self) -> None:
        if isinstance(self._client, TritonGrpcClient):
            self._client.close()

    async def read(self, server: Server) -> None:
        self._slow = False
        if isinstance(self._client, TritonGrpcClient):
            server.version, server.runtime = await self._client.version(), "triton"
        ready = None
        with part(server, "readiness"):
            ready = await self._client.ready()
            server.status = "ready" if ready else "not ready"
        models = await self._read_models(server)
        if ready is None:
            server.status = "ready" if all(m.state in ("READY", None) for m in server.models) else "not ready"
        self._configs = {key: known for key, known in self._configs.items() if _still_loaded(models.get(key), known)}
        self._apply_configs(models)
        # Configs come first, so that a metrics port that hangs costs the metrics alone; unless there are many.
        await self._read_configs(models, until=time.monotonic() + 1)
        await self._read_metrics(server, models)
        await self._read_configs(models)
        for (name, _), known in self._configs.items():
            if known.problem:
                server.problems.append(f"config of {shorten(name, 80)}: {known.problem}")

    async def _read_models(self, server: Server) -> Models:
        listed, counted = {}, {}
        with part(server, "model list"):
            listed = {(entry.name, entry.version): entry for entry in (await self._client.index()).models}
        try:
            with part(server, "statistics"):
                counted = {(one.name, one.version): one for one in (await self._client.statistics()).model_stats}
                server.time = time.time()
        finally:
            keys = first_models(list(listed | counted), server.problems)
            models = {key: _model(key, listed.get(key), counted.get(key)) for key in keys}
            server.models = list(models.values())
        return models

    async def _read_configs(self, models: Models, until: float = float("inf")) -> None:
        self._slow = True
        try:
            for key, model in models.items():
                known, now = self._configs.get(key), time.monotonic()
                if model.state == "READY" and now < until and not (known and now - known.read < REFRESH):
                    self._configs[key] = await self._read_config(key, model)
        finally:
            self._apply_configs(models)
        self._slow = False

    async def _read_config(self, key: tuple[str, str], model: LiveModel) -> _Config:
        known = _Config(time.monotonic(), model.success_count or 0)
        try:
            config = await self._client.config(*key)
        except Refused as error:
            return replace(known, problem=str(error))
        known.backend = shorten(config.backend or config.platform, 80) or None
        known.steps = tuple(shorten(step.model_name, 200) for step in config.ensemble_scheduling.step[:_MAX_STEPS])
        known.batches = config.max_batch_size > 0
        if (size := config.ByteSize()) > _MAX_CONFIG_BYTES:
            return replace(known, problem="it is larger than 1 MB, which is the limit")
        known.text = await in_thread_if(
            size > _SHORT_CONFIG, lambda: safe(text_format.MessageToString(config, as_utf8=True))
        )
        return known

    def _apply_configs(self, models: Models) -> None:
        for key, known in self._configs.items():
            model = models[key]
            model.backend, model.steps, model.config = known.backend, known.steps, known.text
            known.finished = model.success_count or 0
            if not known.batches:
                model.batches = {}

    async def _read_metrics(self, server: Server, models: Models) -> None:
        named = self._address.metrics
        if not (url := named or self._address.usual_metrics):
            return
        try:
            found = await self._pages.read(await self._pages.locate(url))
            if not found:
                raise Refused("there is no such page; is that Triton's metrics port?")
            theirs = {model.name for model in found.models}
            ours = {model.name for model in server.models if model.state}
            ready = {model.name for model in server.models if model.state == "READY"}
            if found.runtime not in ("triton", None) or not (ready <= theirs and (named or theirs <= ours)):
                raise Refused("it does not list this server's models, so it is another server's page")
        except ServerError as error:
            if named:  # the usual port was only a guess, and need not be there
                server.problems.append(f"metrics page {url}: {error}")
            return
        server.metrics_address, server.machine = url, found.machine
        measured = {(model.name, model.version): model for model in found.models}
        for key, model in models.items():
            if model.state == "READY" and (figures := measured.get((model.name, model.version))):
                models[key] = _joined(model, figures)
        # With the model list and the statistics both restricted, the metrics are all there is.
        server.models = list(models.values()) or (found.models if server.problems else [])


def _model(key: tuple[str, str], listed: Any, counted: Any) -> LiveModel:
    model = LiveModel(*model_key(*key), state="READY")  # only ready models have statistics
    if listed is not None:
        model.state, model.reason = shorten(listed.state, 40) or None, shorten(listed.reason, 4000) or None
    if counted is not None:
        stats = counted.inference_stats
        compute = stats.compute_input.ns + stats.compute_infer.ns + stats.compute_output.ns
        values = stats.success.count, stats.fail.count, stats.success.ns, stats.queue.ns, compute
        for name, value in zip(_FROM_STATISTICS, values, strict=True):
            setattr(model, name, value if value < MAX_VALUE else None)
        sizes = counted.batch_stats[:_MAX_BATCH_SIZES]
        model.batches = {str(size.batch_size): size.compute_infer.count for size in sizes}
    return model


def _still_loaded(model: LiveModel | None, known: _Config) -> bool:
    if not model or model.state != "READY":
        return False
    return model.success_count is None or model.success_count >= known.finished


def _joined(model: LiveModel, figures: LiveModel) -> LiveModel:
    """The statistics are finer than the metrics. Failures come with their reasons, so that both are of one moment."""
    for name in _FROM_STATISTICS:
        with_reasons = name == "failure_count" and figures.cancelled_count is not None
        if getattr(model, name) is not None and not with_reasons:
            setattr(figures, name, getattr(model, name))
    for name in ("state", "reason", "backend", "steps", "batches", "config"):
        setattr(figures, name, getattr(model, name))
    return figures
