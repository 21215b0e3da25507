"""Invented deployments that show each page with no GPU at hand. Each is a folder under assets/samples."""

import json
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec

from inspectors.facts.live.readings import Machine, Server
from inspectors.render.assets import ASSETS
from inspectors.sources.files import read_path
from inspectors.sources.inputs import Inputs

SAMPLES = {
    "failed-start": "A start that fails",
    "starved-cache": "A server short of KV cache",
    "full-gpu": "A full GPU that is fine",
    "two-starts": "A restart that lost its cache",
    "before-launch": "A layout, before launch",
}


@dataclass(frozen=True)
class SampleDeployment:
    inputs: Inputs
    machine: list[Machine] = field(default_factory=list)
    server: list[Server] = field(default_factory=list)


@cache
def load_sample(name: str) -> SampleDeployment:
    inputs, live = read_path(ASSETS / "samples" / name, "sample"), ASSETS / "samples" / f"{name}.live.json"
    inputs.paths = {}  # nobody should be told to patch the installed sample
    if not live.exists():
        return SampleDeployment(inputs)
    data = json.loads(live.read_text(encoding="utf-8"))
    times = [data["first_time"] + data["seconds_apart"] * index for index in range(data["readings"])]
    machine = [
        msgspec.convert(_at(data["machine"], index) | {"time": time}, Machine) for index, time in enumerate(times)
    ]
    server = [msgspec.convert(_at(data["server"], index) | {"time": time}, Server) for index, time in enumerate(times)]
    return SampleDeployment(inputs, machine, server)


def _at(value: Any, index: int) -> Any:
    """A record's `series` holds, for each field that changes, one value for each reading."""
    if isinstance(value, list):
        return [_at(item, index) for item in value]
    if not isinstance(value, dict):
        return value
    fixed = {name: _at(item, index) for name, item in value.items() if name != "series"}
    return fixed | {name: values[index] for name, values in value.get("series", {}).items()}
