"""Invented windows for the examples. A field is a value, or a function of the seconds since the first reading."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from inspectors.facts.live.readings import DriverState, FoundServer, Gpu, GpuProcess, LiveModel, Machine, Server
from inspectors.facts.live.window import Window
from inspectors.facts.units import GIB

ADDRESS = "http://localhost:8000"
BEGAN = 1_800_000_000.0
SERVER = FoundServer(100, "vllm", "org/model", address=ADDRESS)

Scene = Callable[[], Sequence[object]]


def _at(second: int, fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value(second) if callable(value) else value for name, value in fields.items()}


def serving(seconds: int = 60, server: dict[str, Any] | None = None, **fields: Any) -> Scene:
    """A vLLM at a fifth of its capacity, but for `fields`. `server` changes the Server, and `beside` adds models."""
    usual = {
        "state": "READY",
        "serves_llm": True,
        "kv_usage": 0.2,
        "active_requests": 8,
        "waiting_requests": 0,
        "success_count": lambda t: 1000 + 2 * t,
        "generated_tokens": lambda t: 300 * t,
        "failure_count": 0,
        "preemptions": 0,
    }

    def reading(second: int) -> Server:
        given = _at(second, {"name": "llm", "beside": []} | usual | fields)
        others = given.pop("beside")
        whole = Server(
            ADDRESS,
            BEGAN + second,
            "ready",
            "vllm",
            metrics_address=f"{ADDRESS}/metrics",
            models=[LiveModel(**given), *others],
        )
        changed = replace(whole, **_at(second, server or {}))
        return Server(ADDRESS, whole.time, problems=["no answer"]) if changed.status == "unreachable" else changed

    return lambda: [Window([reading(second) for second in range(0, seconds + 1, 2)])]


def in_triton(seconds: int = 60, **fields: Any) -> Scene:
    """TensorRT-LLM, whose gauges freeze when it is idle."""
    usual: dict[str, Any] = {"name": "tensorrt_llm", "version": "1", "backend": "tensorrtllm", "gauges_lag": None}
    usual |= {"pending_requests": 0, "generated_tokens": None, "preemptions": None, "iterations": lambda t: 40 * t}
    return serving(seconds, {"runtime": "triton"}, **usual | fields)


def worker(gib: float = 75, pid: int = 101) -> GpuProcess:
    return GpuProcess(pid, "VLLM::EngineCore", round(gib * GIB), SERVER.pid, started=BEGAN - 86_400)


def machine(*gpus: dict[str, Any], seconds: int = 60) -> Scene:
    """GPUs of 80 GiB, each with a worker of that vLLM on it."""

    def gpu(index: int, second: int, fields: dict[str, Any]) -> Gpu:
        given = _at(second, {"processes": (worker(pid=101 + index),), "utilization": 0.9} | fields)
        used = sum(process.used_bytes for process in given["processes"])
        return Gpu(index, "ok", f"GPU-{index}", "NVIDIA H100", 80 * GIB, used, 80 * GIB - used, **given)

    def reading(second: int) -> Machine:
        own = tuple(gpu(index, second, fields) for index, fields in enumerate(gpus or ({},)))
        return Machine(BEGAN + second, DriverState.OK, gpus=own, servers=(SERVER,))

    return lambda: [Window([reading(second) for second in range(0, seconds + 1, 2)])]


def together(*parts: Scene | dict[str, str]) -> Scene:
    return lambda: [each for part in parts for each in (part() if callable(part) else [part])]
