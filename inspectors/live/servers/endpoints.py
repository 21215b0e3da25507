"""The guard on calls to a server: each must be listed as harmless for what the server is known to be."""

from collections.abc import Collection

from inspectors.live.servers.errors import ServerError
from inspectors.runtimes.live_interface import live_interfaces

UNKNOWN = "unknown"
METRICS_PORT = "metrics port"
"""A port that has just been seen to list no models."""

_WITHOUT_A_RUNTIME = {UNKNOWN: ("GET /v1/models", "GET /v2"), METRICS_PORT: ("GET /{page}",)}


def allowed_calls(known_as: str) -> Collection[str]:
    if known_as in _WITHOUT_A_RUNTIME:
        return _WITHOUT_A_RUNTIME[known_as]
    live = live_interfaces().get(known_as)
    return live.harmless if live else ()


def ensure_allowed(known_as: str, call: str) -> None:
    if call not in allowed_calls(known_as):
        raise ServerError(f"{call} is not among the calls known to be harmless for {known_as}")
