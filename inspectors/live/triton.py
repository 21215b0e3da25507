"""One reading of a Triton server: version, models, configs, statistics and gauges."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

import aiohttp
from google.protobuf import text_format

from inspectors.facts.readings import LiveModel, Server
from inspectors.facts.safe_text import safe, shorten
from inspectors.formats.metrics import parse_metrics
from inspectors.live import DEFAULT_TIMEOUT
from inspectors.live.address import Address
from inspectors.live.deadline import within
from inspectors.live.http import ServerError, request
from inspectors.live.triton_clients import GrpcClient, HttpClient, Refused
from inspectors.runtimes.triton.gauges import apply_gauges, model_names

Client = HttpClient | GrpcClient

_GRACE = 0.5  # for closing connections after the deadline


def read_server(address: Address, timeout: float = DEFAULT_TIMEOUT) -> Server:
    """Never raises. What was read before a failure or the deadline is kept."""
    server = Server(str(address), time.time())
    try:
        # The outer deadline is for a name look-up that hangs, which asyncio cannot cancel.
        within(timeout + _GRACE, repr(address), lambda: asyncio.run(_read(address, server, timeout)))
    except TimeoutError:
        server = deepcopy(server)
        server.problems.append(
            f"{'the reading did not finish' if server.version else 'no answer'} within {timeout:g} s"
        )
    except ServerError as error:
        server.problems.append(str(error))
    for model in server.models:
        model.name, model.version = shorten(model.name, 200), model.version and shorten(model.version, 40)
    return server


async def _read(address: Address, server: Server, timeout: float) -> None:
    client: Client = (GrpcClient if address.scheme == "grpc" else HttpClient)(address, timeout)
    try:
        async with asyncio.timeout(timeout):
            await _identify(client, server)
            await _read_models(client, server)
            await _read_gauges(address, server)
            await _read_configs(client, server)
    finally:
        await client.close()


@contextmanager
def _part(server: Server, name: str) -> Iterator[None]:
    """A server can restrict one call and allow the others."""
    try:
        yield
    except Refused as error:
        server.problems.append(f"{name}: {error}")


async def _identify(client: Client, server: Server) -> None:
    try:
        metadata = await client.metadata()
    except Refused as error:
        if error.status in ("401", "403") or "restricted" in str(error):
            raise
        raise ServerError(f"this is not Triton's inference port ({error}); for a metrics port use --metrics") from None
    if not (metadata.name and metadata.version):
        raise ServerError("this is not Triton's inference port (its reply names no server)")
    ready = await client.ready()
    server.runtime, server.version = "triton", shorten(metadata.version, 40)
    server.status = "ready" if ready else "not ready"


async def _read_models(client: Client, server: Server) -> None:
    models: dict[tuple[str, str], LiveModel] = {}
    with _part(server, "model list"):
        for entry in (await client.index()).models:
            reason = shorten(entry.reason, 4000) or None
            state = shorten(entry.state, 40) or None
            models[entry.name, entry.version] = LiveModel(entry.name, entry.version or None, state, reason)
    with _part(server, "statistics"):
        for entry in (await client.statistics()).model_stats:
            # Only ready models have statistics.
            model = models.setdefault((entry.name, entry.version), LiveModel(entry.name, entry.version, "READY"))
            stats = entry.inference_stats
            model.success_count, model.failure_count = stats.success.count, stats.fail.count
            model.request_ns, model.queue_ns = stats.success.ns, stats.queue.ns
            model.compute_ns = stats.compute_input.ns + stats.compute_infer.ns + stats.compute_output.ns
    server.models = [models[key] for key in sorted(models)]


async def _read_configs(client: Client, server: Server) -> None:
    for model in server.models:
        if model.state == "READY":
            with _part(server, f"config of {shorten(model.name, 80)}"):
                config = await client.config(model.name, model.version or "")
                model.backend = shorten(config.backend or config.platform, 80) or None
                model.config = safe(text_format.MessageToString(config, as_utf8=True))


async def _read_gauges(address: Address, server: Server) -> None:
    if not (url := address.metrics or address.usual_metrics):
        return
    try:
        async with aiohttp.ClientSession(auto_decompress=False) as session:
            reply = await request(session, "GET", url)
        if reply.status != 200:
            raise ServerError(f"it answered HTTP {reply.status}; is that Triton's metrics port?")
        samples = parse_metrics(reply.body.decode(errors="replace"))
        ours, theirs = {model.name for model in server.models if model.state}, model_names(samples)
        ready = {model.name for model in server.models if model.state == "READY"}
        if not (ready <= theirs and (address.metrics or theirs <= ours)):
            raise ServerError("it does not list this server's models, so it is another server's page")
    except ServerError as error:
        if address.metrics:  # the usual port was only a guess, and need not be there
            server.problems.append(f"metrics page {url}: {error}")
        return
    server.metrics_address = url
    for model in server.models:
        apply_gauges(model, samples)
