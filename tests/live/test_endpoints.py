import pytest

from inspectors.live.servers.endpoints import METRICS_PORT, UNKNOWN, allowed_calls, ensure_allowed
from inspectors.live.servers.errors import ServerError
from inspectors.runtimes.live_interface import live_interfaces

REVIEWED = {
    UNKNOWN: {"GET /v1/models", "GET /v2"},
    METRICS_PORT: {"GET /{page}"},
    "triton": {
        *("GET /v2/health/ready", "POST /v2/repository/index", "GET /v2/models/stats", "GET /metrics"),
        *("GET /v2/models/{model}/versions/{version}/config", "GET /health/ready"),
        *("RPC ServerMetadata", "RPC ServerReady", "RPC RepositoryIndex", "RPC ModelStatistics", "RPC ModelConfig"),
    },
    "tensorrt-llm": {"GET /prometheus/metrics", "GET /health", "GET /version"},
    "vllm": {"GET /metrics", "GET /health", "GET /version"},
    "sglang": {"GET /metrics", "GET /ready", "GET /server_info", "GET /get_server_info"},
    "fastdeploy": {"GET /metrics", "GET /health", "GET /config-info"},
    "edge-llm": set(),
}


@pytest.mark.parametrize("known_as", REVIEWED)
def test_only_the_reviewed_calls_are_allowed(known_as):
    assert set(allowed_calls(known_as)) == REVIEWED[known_as]


@pytest.mark.parametrize(
    ("known_as", "call"),
    [
        ("tensorrt-llm", "GET /metrics"),
        ("sglang", "GET /health"),
        ("triton", "RPC ModelInfer"),
        (UNKNOWN, "GET /metrics"),
        ("no such runtime", "GET /v2"),
    ],
)
def test_any_other_call_is_refused(known_as, call):
    with pytest.raises(ServerError, match="not among the calls known to be harmless"):
        ensure_allowed(known_as, call)


def test_no_server_can_be_taken_for_another_runtime_and_get_its_calls():
    owners = [live.owner for live in live_interfaces().values() if live.owner]
    assert len(owners) == len(set(owners))
