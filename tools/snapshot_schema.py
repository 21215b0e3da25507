"""Prints docs/snapshot.schema.json from the snapshot's records."""

import json
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

from inspectors.facts.snapshot import FORMAT, Snapshot

SIMPLE = {str: "string", bool: "boolean", int: "integer", float: "number", NoneType: "null"}


def describe(kind, records):
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return {"anyOf": [describe(part, records) for part in parts]}
    if origin in (list, tuple):
        return {"type": "array", "items": describe(parts[0], records)}
    if origin is dict:
        return {"type": "object", "additionalProperties": describe(parts[1], records)}
    if not is_dataclass(kind):
        return {"enum": [each.value for each in kind]} if issubclass(kind, Enum) else {"type": SIMPLE[kind]}
    if kind.__name__ not in records:
        records[kind.__name__] = {
            "type": "object",
            "required": [each.name for each in fields(kind) if each.default is each.default_factory is MISSING],
            "properties": {name: describe(hint, records) for name, hint in get_type_hints(kind).items()},
        }
    return {"$ref": f"#/$defs/{kind.__name__}"}


def schema():
    describe(Snapshot, records := {})
    top = records.pop("Snapshot")
    top["properties"]["servescope_snapshot"] = {"const": FORMAT}
    top["properties"]["report"] = {"type": "object", "description": "What `servescope check --json` printed for it."}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"Servescope snapshot, format {FORMAT}"}
    return json.dumps(head | top | {"$defs": records}, indent=1) + "\n"


if __name__ == "__main__":
    print(schema(), end="")
