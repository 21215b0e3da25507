"""Triton's read-only calls over HTTP and gRPC. Both return the gRPC messages, so what follows is the same."""

import asyncio
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any

import grpc
from google.protobuf import json_format
from tritonclient.grpc import model_config_pb2, service_pb2, service_pb2_grpc

from inspectors.facts.safe_text import shorten
from inspectors.live.servers.address import Address
from inspectors.live.servers.credentials import denied, headers_for, without_credentials
from inspectors.live.servers.endpoints import ensure_allowed
from inspectors.live.servers.errors import REFUSED, UNRESOLVED, UNTRUSTED, Denied, Refused, ServerError
from inspectors.live.servers.http import MAX_REPLY_BYTES, HttpClient
from inspectors.live.threads import in_thread_if

_SHORT_REPLY = 50_000
_CHANNEL = [
    ("grpc.enable_http_proxy", 0),  # gRPC would send even 127.0.0.1 through http_proxy
    ("grpc.max_receive_message_length", MAX_REPLY_BYTES),
    ("grpc.use_local_subchannel_pool", 1),  # a shared one would still be backing off from the last failure
    ("grpc.service_config_disable_resolution", 1),
]


class TritonHttpClient:
    """Not tritonclient's, which follows redirects, and would need connections and name look-ups of its own."""

    def __init__(self, client: HttpClient, address: Address) -> None:
        self._client, self._address = client, address

    async def _call(self, endpoint: str, message: Any, wrap: str | None = None, **parts: str) -> Any:
        reply = await self._client.call(self._address, "triton", endpoint, **parts)
        if reply.status != 200:
            raise reply.refusal(self._address)

        def parse() -> Any:
            content = {wrap: reply.json()} if wrap else reply.json()
            try:
                for entry in content.get("model_stats", ()):
                    entry.pop("response_stats", None)  # an entry for each token of the longest answer
                return json_format.ParseDict(content, message, ignore_unknown_fields=True)
            except (AttributeError, ValueError, TypeError, RecursionError, json_format.ParseError):
                raise Refused("its reply is not Triton's JSON") from None

        return await in_thread_if(len(reply.body) > _SHORT_REPLY, parse)

    async def ready(self) -> bool:
        reply = await self._client.call(self._address, "triton", "GET /v2/health/ready")
        if reply.status != 200 and isinstance(refusal := reply.refusal(self._address), Denied):
            raise refusal
        return reply.status == 200

    async def index(self) -> Any:
        return await self._call("POST /v2/repository/index", service_pb2.RepositoryIndexResponse(), "models")

    async def statistics(self) -> Any:
        return await self._call("GET /v2/models/stats", service_pb2.ModelStatisticsResponse())

    async def config(self, name: str, version: str) -> Any:
        endpoint = "GET /v2/models/{model}/versions/{version}/config"
        return await self._call(endpoint, model_config_pb2.ModelConfig(), model=name, version=version)


class TritonGrpcClient:
    """On gRPC's blocking channel, since its asyncio one cannot serve event loops in several threads."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._channel: Any = None
        self._stub: Any = None
        self._connecting = True

    def reset(self) -> None:
        """The next call opens a new channel, unless this one still connects: closing would not free its socket."""
        if not self._connecting:
            self.close()

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = self._stub = None

    def _open(self) -> None:
        target = f"dns:///{self._address.host}:{self._address.port}"
        if self._address.secure:
            trusted = ssl.get_default_verify_paths().cafile  # SSL_CERT_FILE, or the system's
            credentials = grpc.ssl_channel_credentials(Path(trusted).read_bytes() if trusted else None)
            self._channel = grpc.secure_channel(target, credentials, _CHANNEL)
        else:
            self._channel = grpc.insecure_channel(target, _CHANNEL)
        self._stub = service_pb2_grpc.GRPCInferenceServiceStub(self._channel)
        self._connecting = True

    async def _call(self, method: str, request: Any) -> Any:
        ensure_allowed("triton", f"RPC {method}")
        if not self._stub:
            self._open()
        loop, done = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # the reading was given up, and its loop is closed
                loop.call_soon_threadsafe(done.set)

        call = getattr(self._stub, method).future(request, metadata=tuple(headers_for(self._address).items()))
        call.add_done_callback(wake)
        try:
            await done.wait()
        finally:
            call.cancel()
        self._connecting = False
        if call.code() != grpc.StatusCode.OK:
            raise self._failure(call.code().name, call.details() or "")
        return call.result()

    def _failure(self, status: str, detail: str) -> ServerError:
        if status in ("UNAUTHENTICATED", "PERMISSION_DENIED") or "is restricted" in detail:
            return denied(self._address, status, detail)
        if status != "UNAVAILABLE":
            return Refused(f"it answered {status}: {shorten(without_credentials(detail, self._address), 200)}")
        detail = detail.lower()
        if "connection refused" in detail:
            return ServerError(REFUSED)
        if "resolv" in detail or "dns" in detail:
            return ServerError(UNRESOLVED)
        if "certificate" in detail or "verif" in detail:
            return ServerError(f"its certificate is not trusted; {UNTRUSTED}")
        if self._address.secure:
            return ServerError("that port does not answer in gRPC over TLS; if it has no TLS, write grpc://")
        return ServerError(
            "that port does not answer in gRPC; if it is the HTTP port, write http://, and if it has TLS, grpcs://"
        )

    async def version(self) -> str:
        metadata = await self._call("ServerMetadata", service_pb2.ServerMetadataRequest())
        if not (metadata.name and metadata.version):
            raise Refused("this is not Triton's inference port (its reply names no server)")
        return shorten(metadata.version, 40)

    async def ready(self) -> bool:
        return bool((await self._call("ServerReady", service_pb2.ServerReadyRequest())).ready)

    async def index(self) -> Any:
        return await self._call("RepositoryIndex", service_pb2.RepositoryIndexRequest())

    async def statistics(self) -> Any:
        return await self._call("ModelStatistics", service_pb2.ModelStatisticsRequest())

    async def config(self, name: str, version: str) -> Any:
        return (await self._call("ModelConfig", service_pb2.ModelConfigRequest(name=name, version=version))).config
