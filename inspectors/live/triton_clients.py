"""Triton's read-only calls over HTTP and gRPC. Both return the gRPC messages, so what follows is the same."""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any

import grpc
from google.protobuf import json_format
from tritonclient import grpc as triton_grpc
from tritonclient.grpc import model_config_pb2, service_pb2
from tritonclient.http import aio as triton_http
from tritonclient.utils import InferenceServerException

from inspectors.facts.safe_text import shorten
from inspectors.live.address import Address
from inspectors.live.http import LARGEST_REPLY, Reply, ServerError, request


class Refused(ServerError):
    """The server answered, with an error."""

    def __init__(self, message: str, status: str = "") -> None:
        super().__init__(message)
        self.status = status


class _BoundedClient(triton_http.InferenceServerClient):  # type: ignore[misc]
    """The stock client follows redirects and reads replies of any size.

    It is the asyncio one because the blocking client leaks two file descriptors for each thread that uses it.
    """

    async def _get(self, request_uri: str, **_: object) -> Reply:
        return await request(self._stub, "GET", f"{self._url}/{request_uri}")

    async def _post(self, request_uri: str, **_: object) -> Reply:
        return await request(self._stub, "POST", f"{self._url}/{request_uri}")


class HttpClient:
    def __init__(self, address: Address, timeout: float) -> None:
        secure = address.scheme == "https"
        self._client = _BoundedClient(address.location, conn_timeout=timeout + 1, ssl=secure, ssl_context=True)

    async def close(self) -> None:
        await self._client.close()

    @staticmethod
    async def _call(call: Awaitable[Any], message: Any, wrap: str | None = None) -> Any:
        try:
            reply = await call
            return json_format.ParseDict({wrap: reply} if wrap else reply, message, ignore_unknown_fields=True)
        except InferenceServerException as error:
            detail = "" if "while decoding the response" in error.message() else f": {shorten(error.message(), 200)}"
            raise Refused(f"it answered HTTP {error.status()}{detail}", error.status()) from None
        except (ValueError, TypeError, RecursionError, json_format.ParseError):
            raise Refused("its reply is not Triton's JSON") from None

    async def metadata(self) -> Any:
        return await self._call(self._client.get_server_metadata(), service_pb2.ServerMetadataResponse())

    async def ready(self) -> bool:
        return bool(await self._client.is_server_ready())

    async def index(self) -> Any:
        return await self._call(
            self._client.get_model_repository_index(), service_pb2.RepositoryIndexResponse(), "models"
        )

    async def statistics(self) -> Any:
        return await self._call(self._client.get_inference_statistics(), service_pb2.ModelStatisticsResponse())

    async def config(self, name: str, version: str) -> Any:
        return await self._call(self._client.get_model_config(name, version), model_config_pb2.ModelConfig())


class GrpcClient:
    def __init__(self, address: Address, timeout: float) -> None:
        options = [
            ("grpc.enable_http_proxy", 0),  # gRPC would send even 127.0.0.1 through http_proxy
            ("grpc.max_receive_message_length", LARGEST_REPLY),
            ("grpc.use_local_subchannel_pool", 1),  # a shared one would still be backing off from the last failure
            ("grpc.service_config_disable_resolution", 1),
        ]
        self._client = triton_grpc.InferenceServerClient(f"{address.host}:{address.port}", channel_args=options)
        self._deadline = time.monotonic() + timeout

    async def close(self) -> None:
        self._client.close()

    async def _call(self, method: str, *arguments: str) -> Any:
        left = max(self._deadline - time.monotonic(), 0.001)
        try:
            return await asyncio.to_thread(getattr(self._client, method), *arguments, client_timeout=left)
        except InferenceServerException as error:
            status, detail = error.status() or "", error.message() or ""
        if status == str(grpc.StatusCode.DEADLINE_EXCEEDED):
            raise TimeoutError
        if status != str(grpc.StatusCode.UNAVAILABLE) or "restricted" in detail:
            raise Refused(f"it answered {status.removeprefix('StatusCode.')}: {shorten(detail, 200)}", status)
        if "Connection refused" in detail:
            raise ServerError("nothing listens there (connection refused); is the server up, on that port?")
        if "resolv" in detail.lower() or "dns" in detail.lower():
            raise ServerError("the host name does not resolve")
        raise ServerError("that port does not answer in gRPC; if it is the HTTP port, write http://")

    async def metadata(self) -> Any:
        return await self._call("get_server_metadata")

    async def ready(self) -> bool:
        return bool(await self._call("is_server_ready"))

    async def index(self) -> Any:
        return await self._call("get_model_repository_index")

    async def statistics(self) -> Any:
        return await self._call("get_inference_statistics")

    async def config(self, name: str, version: str) -> Any:
        return (await self._call("get_model_config", name, version)).config
