"""`kubectl describe pod`, turned back into the manifest that it describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from inspectors.formats.json_text import JsonDocument, Path
from inspectors.formats.limits import capped
from inspectors.formats.text import Text

MAX_PODS = 200

_POD = re.compile(r"(?m)^Containers:[ \r]*\n(?:(?:[ ][^\n]*|\r?)\n?)++")
_LINE = re.compile(r"(?m)^( +)(\S[^\r\n]*)")
_PROBE = re.compile(r"(?:\S+ \S*?:(\w+)\S* )?.*?delay=(\d+)s .*?period=(\d+)s .*?#failure=(\d+)")


@dataclass(frozen=True)
class _Entry:
    text: str
    span: tuple[int, int]
    below: "list[_Entry]"

    @property
    def key(self) -> str:
        return self.text.partition(":")[0]

    @property
    def value(self) -> str:
        return self.text.partition(":")[2].strip()


class _Manifest:
    def __init__(self) -> None:
        self.root: dict[str, Any] = {}
        self.spans: dict[Path, tuple[int, int]] = {}

    def put(self, path: Path, value: object, entry: _Entry) -> None:
        """Makes the mappings and lists on the way."""
        parent: Any = self.root
        for depth, step in enumerate(path, 1):
            child = value
            if depth < len(path):
                child = [] if isinstance(path[depth], int) else {}
            if not isinstance(parent, list):
                parent.setdefault(step, child)
            elif len(parent) == step:
                parent.append(child)
            parent = parent[step]
            self.spans.setdefault(path[:depth], entry.span)


def described_pods(text: Text) -> Iterator[JsonDocument]:
    if "Containers:" not in text.content:
        return
    for found in capped(_POD.finditer(text.content), MAX_PODS, "described pods"):
        manifest = _Manifest()
        for index, container in enumerate(_entries(text.content, *found.span())):
            manifest.put(("spec", "containers", index, "name"), container.key, container)
            manifest.put(("status", "containerStatuses", index, "name"), container.key, container)
            for entry in {entry.key: entry for entry in container.below}.values():
                _add(manifest, index, entry)
        if "\nRuntime Class Name:" in text.content:
            manifest.root.get("spec", {})["runtimeClassName"] = "named"
        yield JsonDocument(text, manifest.root, manifest.spans, *found.span(), whole=False, problem=None)


def _entries(content: str, start: int, end: int) -> list[_Entry]:
    """Containers, their fields, and all the lines under each field."""
    containers: list[_Entry] = []
    for line in _LINE.finditer(content, start, end):
        siblings = containers
        for _ in range(min(len(line[1]) // 2, 3) - 1):
            siblings = siblings[-1].below if siblings else []
        siblings.append(_Entry(line[2].strip(), line.span(2), []))
    return containers


def _add(manifest: _Manifest, index: int, entry: _Entry) -> None:
    spec, status = ("spec", "containers", index), ("status", "containerStatuses", index)
    match entry.key:
        case "Image":
            manifest.put((*spec, "image"), entry.value, entry)
        case "Command" | "Args":
            for number, item in enumerate(_items(entry.below)):
                manifest.put((*spec, entry.key.lower(), number), item.text, item)
        case "Limits":
            for limit in entry.below:
                manifest.put((*spec, "resources", "limits", limit.key), limit.value, limit)
        case "Environment":
            for number, each in enumerate(entry.below):
                manifest.put((*spec, "env", number, "name"), each.key, each)
                manifest.put(
                    (*spec, "env", number, "valueFrom" if each.value[:1] == "<" else "value"), each.value, each
                )
        case "Mounts":
            for number, each in enumerate(entry.below):
                inside, _, volume = each.text.partition(" from ")
                manifest.put((*spec, "volumeMounts", number, "mountPath"), inside, each)
                manifest.put((*spec, "volumeMounts", number, "name"), volume.partition(" ")[0], each)
        case "Liveness" | "Readiness" | "Startup" if probe := _PROBE.match(entry.value[:500]):
            times = zip(("initialDelaySeconds", "periodSeconds", "failureThreshold"), probe.groups()[1:], strict=True)
            manifest.put((*spec, f"{entry.key.lower()}Probe"), {"httpGet": {"port": probe[1]}, **dict(times)}, entry)
        case "Ready":
            manifest.put((*status, "ready"), entry.value == "True", entry)
        case "State" | "Last State" if entry.value == "Terminated":
            state = "state" if entry.key == "State" else "lastState"
            for each in entry.below:
                if name := {"Reason": "reason", "Exit Code": "exitCode"}.get(each.key):
                    manifest.put((*status, state, "terminated", name), each.value, each)


def _items(lines: list[_Entry]) -> list[_Entry]:
    """Each item has a line, but a script has as many as it needs."""
    start = next((index + 1 for index, line in enumerate(lines) if line.text == "-c"), 0)
    if not (script := lines[start:]) or not (start or " " in script[0].text):
        return lines
    if script[0].text.startswith("-"):
        return lines
    return [
        *lines[:start],
        _Entry("\n".join(line.text for line in script), (script[0].span[0], script[-1].span[1]), []),
    ]
