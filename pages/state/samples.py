"""Invented deployments that show each page with no GPU at hand. Each is a folder under assets/samples."""

import json
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from inspectors.analysis.content import Inputs
from inspectors.analysis.files import read_path
from inspectors.facts.readings import DriverState, Gpu, GpuProcess, LiveModel, Machine, Server

ASSETS = Path(__file__).resolve().parents[2] / "assets"

SAMPLES = {
    "failed-start": "A start that fails",
    "starved-cache": "A server short of KV cache",
    "before-launch": "A layout, before launch",
}


@dataclass(frozen=True)
class Sample:
    inputs: Inputs
    machine: list[Machine] = field(default_factory=list)
    server: list[Server] = field(default_factory=list)


@cache
def load_sample(name: str) -> Sample:
    inputs, live = read_path(ASSETS / "samples" / name, "sample"), ASSETS / "samples" / f"{name}.live.json"
    if not live.exists():
        return Sample(inputs)
    data = json.loads(live.read_text(encoding="utf-8"))
    times = [data["first_time"] + data["seconds_apart"] * index for index in range(data["readings"])]
    machine = [
        Machine(time, DriverState.OK, None, data["driver"], tuple(_gpu(_at(gpu, index)) for gpu in data["gpus"]))
        for index, time in enumerate(times)
    ]
    server = [
        Server(time=time, **data["server"], models=[_model(_at(model, index)) for model in data["models"]])
        for index, time in enumerate(times)
    ]
    return Sample(inputs, machine, server)


def _at(record: dict[str, Any], index: int) -> dict[str, Any]:
    """A record's `series` holds, for each field that changes, one value for each reading."""
    fixed = {name: value for name, value in record.items() if name != "series"}
    return fixed | {name: values[index] for name, values in record.get("series", {}).items()}


def _gpu(fields: dict[str, Any]) -> Gpu:
    processes = tuple(GpuProcess(**process) for process in fields.pop("processes"))
    return Gpu(**fields, processes=processes)


def _model(fields: dict[str, Any]) -> LiveModel:
    model = LiveModel(**fields)
    used, blocks = model.kv_used_blocks, model.kv_max_blocks
    return replace(model, kv_usage=used / blocks) if blocks and used is not None else model
